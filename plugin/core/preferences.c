/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "preferences.h"

#include "core/codec/encoding.h"
#include "core/codec/frame.h"

static const char *const encodings[] = {
    [RDM1_UNSETTLED] = "auto", [RDM1_COMPACT] = "compact", [RDM1_XDR] = "xdr", NULL};
static const char *const encoding_labels[] = {[RDM1_UNSETTLED] = RDM1_AUTO_LABEL,
                                              [RDM1_COMPACT] = RDM1_COMPACT_LABEL,
                                              [RDM1_XDR] = RDM1_XDR_LABEL,
                                              NULL};

const struct rdm1_preference rdm1_preferences[RDM1_PREFERENCE_COUNT] = {
    [RDM1_PREFERENCE_ENCODING] = {"rdm1", "encoding", RDM1_PREFERENCE_CHOICE, RDM1_UNSETTLED,
                                  "Header encoding",
                                  .description =
                                      "The encoding in which chunk lists and the payload's length are read.",
                                  .choices = encodings, .labels = encoding_labels},
    [RDM1_PREFERENCE_MAX_FRAME] =
        {"rdm1", "max_frame", RDM1_PREFERENCE_NUMBER, RDM1_DEFAULT_MAX_FRAME, "Longest RDM1 frame (bytes)",
         .description = "An RDM1 frame that announces more is reported as frame_too_long and skipped."},
    [RDM1_PREFERENCE_DECODE_RPC] = {"rdm1", "decode_rpc", RDM1_PREFERENCE_FLAG, true,
                                    "Decode the RPC message",
                                    .description = "Hand each inline payload to the RPC dissector."},
    [RDM1_PREFERENCE_INLINE_THRESHOLD] =
        {"rfc8166", "inline_threshold", RDM1_PREFERENCE_NUMBER, 0, "Inline threshold (bytes)",
         .description = "A longer message is reported as inline_too_large. With 0, the threshold comes from "
                        "the connection's private data (RFC 8797), if the capture has it."},
    [RDM1_PREFERENCE_MAX_LATENCY] =
        {"rfc8166", "max_latency_us", RDM1_PREFERENCE_NUMBER, 0, "Longest response time (microseconds)",
         .description = "A reply that takes longer is reported as slow_reply. 0 means no limit."},
    [RDM1_PREFERENCE_STALL] =
        {"rfc8166", "stall_ms", RDM1_PREFERENCE_NUMBER, RDM1_DEFAULT_STALL_MS, "Stall time (milliseconds)",
         .description =
             "A call that waits this long is reported as stalled_call or hung_call. 0 means never."},
    [RDM1_PREFERENCE_NATIVE] = {"rfc8166", "native", RDM1_PREFERENCE_FLAG, true,
                                "Analyse RoCE, iWARP and InfiniBand",
                                .description = "Apply the same rules on real RDMA transports, and decode "
                                               "their RPC messages in place of RPCoRDMA."},
    [RDM1_PREFERENCE_REASSEMBLE] =
        {"rfc8166", "reassemble", RDM1_PREFERENCE_FLAG, true, "Put chunk data back into RPC messages",
         .description =
             "If this is off, no chunk data is kept, and a message ends where its first chunk would begin."},
    [RDM1_PREFERENCE_MAX_MESSAGE] =
        {"rfc8166", "max_message", RDM1_PREFERENCE_NUMBER, RDM1_DEFAULT_MAX_MESSAGE,
         "Chunk data limit for one message (bytes)",
         .description = "A message with more chunk data is shown as truncated at this limit."},
    [RDM1_PREFERENCE_MAX_KEPT] =
        {"rfc8166", "max_kept_mib", RDM1_PREFERENCE_NUMBER, 256, "Memory for reassembled messages (MiB)",
         .description = "Wireshark and tshark -2 keep whole messages up to this total, and after that only "
                        "their headers. A single pass shows every message whole."},
};

void rdm1_preference_apply(struct rdm1_options *options, enum rdm1_preference_id id, uint32_t value)
{
    switch (id) {
    case RDM1_PREFERENCE_ENCODING:
        options->transport.encoding = (enum rdm1_encoding)value;
        break;
    case RDM1_PREFERENCE_MAX_FRAME:
        options->transport.max_frame = value;
        break;
    case RDM1_PREFERENCE_INLINE_THRESHOLD:
        options->analysis.inline_threshold = value;
        break;
    case RDM1_PREFERENCE_MAX_LATENCY:
        options->analysis.max_latency_us = value;
        break;
    case RDM1_PREFERENCE_STALL:
        options->analysis.stall_ms = value;
        break;
    case RDM1_PREFERENCE_NATIVE:
        options->transport.native = value != 0;
        break;
    case RDM1_PREFERENCE_MAX_MESSAGE:
        options->analysis.max_message = MIN(value, INT32_MAX / 2);
        break;
    case RDM1_PREFERENCE_DECODE_RPC:
    case RDM1_PREFERENCE_REASSEMBLE:
    case RDM1_PREFERENCE_MAX_KEPT:
    case RDM1_PREFERENCE_COUNT:
        break;
    }
}
