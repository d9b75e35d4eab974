/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fault_table.h"

#include <stdio.h>

const struct fault faults[RULE_COUNT] = {
    [RULE_BAD_MAGIC] = {.what = "an RDM1 frame that starts with XXXX", THEN_BROKEN},
    [RULE_FRAME_TOO_LONG] = {.what = "an RDM1 frame that claims 2 GiB", THEN_BROKEN},
    [RULE_BAD_HEADER] = {.what = "a write chunk that runs past the end of the message"},
    [RULE_TRAILING_BYTES] = {.what = "a call with 4 bytes after its end"},
    [RULE_COMPACT_POSITION_ZERO] = {.what = "a position-zero read chunk", .only_in = RDM1_COMPACT},
    [RULE_COMPACT_EMPTY_WRITE_CHUNK] = {.what = "a write chunk without segments", .only_in = RDM1_COMPACT},
    [RULE_MIXED_ENCODINGS] = {.what = "a call in the other encoding"},
    [RULE_INCOMPLETE_FRAME] = {.what = "half an RDM1 frame, then a close", THEN_CLOSE, .needs_stream = true},
    [RULE_BAD_VERSION] = {.what = "a call with version 2"},
    [RULE_BAD_PROC] = {.what = "a call with proc 5"},
    [RULE_RETIRED_PROC] = {.what = "a call as RDMA_MSGP"},
    [RULE_XID_MISMATCH] = {.what = "a call whose RPC message has another XID"},
    [RULE_EMPTY_MESSAGE] = {.what = "RDMA_NOMSG without a chunk"},
    [RULE_UNALIGNED_PAYLOAD] = {.what = "a call whose length is not a multiple of 4"},
    [RULE_INLINE_TOO_LARGE] = {.what = "an inline call of --size bytes, or of 8192"},
    [RULE_CREDIT_OVERRUN] = {.what = "one call more than was granted", .needs_stream = true},
    [RULE_CREDIT_STARVED] = {.what = "as many calls as were granted", .needs_stream = true},
    [RULE_DUPLICATE_XID] = {.what = "the same call twice", .needs_stream = true},
    [RULE_RESENT_CALL] = {.what = "a call, a reset, and the call again on a new connection",
                          THEN_RESET,
                          .needs_stream = true},
    [RULE_UNMATCHED_REPLY] = {.what = "a reply whose XID matches no call",
                              THEN_SILENCE,
                              .needs_stream = true},
    [RULE_UNANSWERED_CALL] = {.what = "a call, then a reset", THEN_RESET, .needs_stream = true},
    [RULE_TRANSPORT_ERROR] = {.what = "a correct read chunk, which no RDM1 responder can fetch"},
    [RULE_BAD_ERROR_CODE] = {.what = "RDMA_ERROR with code 3", THEN_SILENCE},
    [RULE_ERROR_FROM_REQUESTER] = {.what = "a call, then RDMA_ERROR for it"},
    [RULE_UNALIGNED_POSITION] = {.what = "a read chunk at position 38"},
    [RULE_POSITION_OUT_OF_RANGE] = {.what = "a read chunk beyond the end of the call"},
    [RULE_POSITION_ZERO_IN_MSG] = {.what = "RDMA_MSG with a position-zero read chunk", .only_in = RDM1_XDR},
    [RULE_UNALIGNED_CHUNK] = {.what = "a position-zero read chunk of 41 bytes", .only_in = RDM1_XDR},
};

void fault_list(void)
{
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        const struct fault *f = &faults[rule];
        if (!f->what)
            continue;
        printf("%-26s %s", rdm1_rules[rule].name, f->what);
        if (f->only_in || f->needs_stream)
            printf(" (%s only)", f->only_in ? rdm1_encoding_name(f->only_in) : "TCP");
        putchar('\n');
    }
}
