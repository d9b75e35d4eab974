/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of all findings. The expert items, rdm1check --list-rules and the docs are made from it. */
#ifndef RDM1_RULES_RULE_H
#define RDM1_RULES_RULE_H

#include <stdbool.h>
#include <stdint.h>

enum rdm1_severity {
    RDM1_NOTE,
    RDM1_WARNING, /* something probably went wrong */
    RDM1_ERROR,   /* a peer certainly broke the protocol, or the link certainly failed */
};

/* Findings are listed in this order. The values have no other meaning. */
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
    RULE_MALFORMED_RPC,
    RULE_LONG_OPERATION,
    RULE_RETRY_LOOP,
    RULE_NFS_ON_TCP,
    RULE_PAUSE_FRAMES,
    RULE_LOSSY_CLASS,
    RULE_SYNC_WRITES,
    RULE_SMALL_TRANSFERS,
    RULE_COUNT,
};

enum rdm1_topic {
    RDM1_VIOLATION, /* a peer broke the protocol */
    RDM1_REFUSAL,   /* a responder refused a message */
    RDM1_LINK,      /* the link failed or was slow */
    RDM1_CAPTURE,   /* the capture is incomplete */
};

/* The effect of a finding on the calls of its link. The diagnosis ranks findings by it. */
enum rdm1_effect {
    RDM1_NO_EFFECT,
    RDM1_ENDS_LINK,
    RDM1_DELAYS_LINK,
    RDM1_STALLS,
};

/*
 * The kinds of packet that a rule examines. If the capture lacks such packets, the rule's coverage is
 * partial.
 */
enum rdm1_packet_class {
    RDM1_IN_CALLS = 1,
    RDM1_IN_REPLIES = 2,
    RDM1_IN_TRANSFERS = 4, /* RDMA Reads and Writes */
    RDM1_IN_SET_UP = 8,
    RDM1_IN_ACKS = 16, /* ACKs, NAKs, retransmissions and closes */
    RDM1_IN_MESSAGES = RDM1_IN_CALLS | RDM1_IN_REPLIES,
    RDM1_IN_ANY_PACKET = 31,
};

struct rdm1_rule {
    const char *name;
    const char *reference;
    enum rdm1_severity severity;
    unsigned found_in; /* a set of enum rdm1_packet_class */
    const char *summary;
    const char *blames; /* for the manual: the end that a finding names, if not simply the packet's sender */
    const char *advice; /* what to look at next; a finding may override it */
    enum rdm1_topic topic;
    enum rdm1_effect effect;
    bool of_framing;    /* the finding is a field of the protocol rdm1, not of rfc8166 */
    bool must_refuse;   /* a responder must not carry out a call with this fault */
    bool reply_repeats; /* a reply may have this fault because its call had it */
    bool always_fails;  /* the rule runs only if the user asks for it, so it fails at any severity */
};

extern const struct rdm1_rule rdm1_rules[RULE_COUNT];

struct rdm1_rule_set {
    uint32_t words[(RULE_COUNT + 31) / 32];
};

static inline void rdm1_rule_set_add(struct rdm1_rule_set *set, enum rdm1_rule_id rule)
{
    set->words[rule / 32] |= 1U << rule % 32;
}

static inline bool rdm1_rule_set_has(const struct rdm1_rule_set *set, enum rdm1_rule_id rule)
{
    return set->words[rule / 32] >> rule % 32 & 1;
}

/* Looks a rule up by its name. Returns RULE_COUNT if there is none. */
enum rdm1_rule_id rdm1_rule_named(const char *name);
/* "rdm1" or "rfc8166": the protocol whose `finding` field and expert item show it. */
const char *rdm1_rule_protocol(enum rdm1_rule_id rule);
const char *rdm1_severity_name(enum rdm1_severity severity);

#endif
