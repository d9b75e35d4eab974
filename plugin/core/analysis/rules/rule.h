/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one table of findings: it feeds the expert items, rdm1check --list-rules and the docs. */
#ifndef RDM1_RULES_RULE_H
#define RDM1_RULES_RULE_H

#include <stdbool.h>

enum rdm1_severity {
    RDM1_NOTE,
    RDM1_WARNING, /* something probably went wrong */
    RDM1_ERROR,   /* a peer certainly broke the protocol, or the link certainly failed */
};

enum rdm1_rule_id {
    RULE_BAD_MAGIC,
    RULE_FRAME_TOO_LONG,
    RULE_BAD_HEADER,
    RULE_TRAILING_BYTES,
    RULE_COMPACT_POSITION_ZERO,
    RULE_COMPACT_EMPTY_WRITE_CHUNK,
    RULE_MIXED_ENCODINGS,
    RULE_INCOMPLETE_FRAME,
    RULE_SKIPPED_BYTES,
    RULE_TRUNCATED,
    RULE_BAD_VERSION,
    RULE_BAD_PROC,
    RULE_RETIRED_PROC,
    RULE_XID_MISMATCH,
    RULE_EMPTY_MESSAGE,
    RULE_UNALIGNED_PAYLOAD,
    RULE_INLINE_TOO_LARGE,
    RULE_ZERO_GRANT,
    RULE_CREDIT_OVERRUN,
    RULE_CREDIT_STARVED,
    RULE_DUPLICATE_XID,
    RULE_RESENT_CALL,
    RULE_UNMATCHED_REPLY,
    RULE_UNANSWERED_CALL,
    RULE_TRANSPORT_ERROR,
    RULE_BAD_ERROR_CODE,
    RULE_ERROR_FROM_REQUESTER,
    RULE_READ_LIST_IN_REPLY,
    RULE_UNALIGNED_POSITION,
    RULE_POSITION_OUT_OF_RANGE,
    RULE_POSITION_ZERO_IN_MSG,
    RULE_UNALIGNED_CHUNK,
    RULE_CHUNK_MISMATCH,
    RULE_CHUNK_OVERFLOW,
    RULE_SEGMENT_ORDER,
    RULE_RDMA_OUT_OF_BOUNDS,
    RULE_CHUNK_LENGTH_MISMATCH,
    RULE_CHUNK_INCOMPLETE,
    RULE_CAPTURE_GAP,
    RULE_SLOW_REPLY,
    RULE_LIMIT_REACHED,
    RULE_CONNECTION_REJECTED,
    RULE_CONNECTION_UNANSWERED,
    RULE_RDMA_REFUSED,
    RULE_RECEIVER_NOT_READY,
    RULE_RETRIES_EXHAUSTED,
    RULE_HUNG_CALL,
    RULE_STALLED_CALL,
    RULE_MTU_MISMATCH,
    RULE_RPC_ERROR,
    RULE_PACKETS_RESENT,
    RULE_CONGESTION,
    RULE_INELIGIBLE_ITEM,
    RULE_MISPLACED_CHUNK,
    RULE_ITEM_LENGTH_MISMATCH,
    RULE_PADDING_WRITTEN,
    RULE_WRITE_CHUNK_IGNORED,
    RULE_NO_ROOM_FOR_REPLY,
    RULE_REPLY_CHUNK_IN_MSG,
    RULE_REPLY_CHUNK_OMITTED,
    RULE_FAULT_ACCEPTED,
    RULE_BAD_INVALIDATE,
    RULE_OVER_DEFAULT_THRESHOLD,
    RULE_COUNT,
    RULE_FIRST_RFC8166 = RULE_BAD_VERSION,
};

enum rdm1_effect {
    RDM1_NO_EFFECT,
    RDM1_MUST_REFUSE, /* a responder must not carry out a call with this fault */
    RDM1_ECHOED,      /* a reply that follows a call with this fault has it too */
    /* Why a link failed or was slow, causes before their consequences. */
    RDM1_ENDS_LINK,
    RDM1_DELAYS_LINK,
    RDM1_STALLS,
};

struct rdm1_rule {
    const char *name;
    const char *reference;
    enum rdm1_severity severity;
    enum rdm1_effect effect;
    const char *summary;
    const char *advice; /* what to look at next, if the summary does not say it */
};

extern const struct rdm1_rule rdm1_rules[RULE_COUNT];

/* Whether it says why a link failed or was slow, and not who broke the protocol. */
static inline bool rdm1_is_link_trouble(enum rdm1_rule_id rule)
{
    return rule >= RULE_CONNECTION_REJECTED && rule <= RULE_CONGESTION;
}

/* RULE_COUNT when no rule has that name. */
enum rdm1_rule_id rdm1_rule_named(const char *name);
/* "rdm1" or "rfc8166": the protocol whose `finding` field and expert item show it. */
const char *rdm1_rule_protocol(enum rdm1_rule_id rule);
const char *rdm1_severity_name(enum rdm1_severity severity);

#endif
