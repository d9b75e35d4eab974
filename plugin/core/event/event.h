/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What every transport makes of its packets. A position is a place in what one side sends: a TCP sequence
 * number or a packet sequence number, counted on where that wraps.
 */
#ifndef RDM1_EVENT_EVENT_H
#define RDM1_EVENT_EVENT_H

#include "bounds.h"
#include "connection.h"
#include "omission.h"

#define RDM1_NO_POSITION INT64_MIN

enum {
    /* Of each packet of chunk data, enough for an RPC header and the start of a COMPOUND. */
    RDM1_DATA_PEEK = 1024
};

/* Why the capture cannot answer a question. Each but the first and RDM1_NO_TRACE limits the coverage. */
enum rdm1_evidence_gap {
    RDM1_CERTAIN, /* there is no gap */
    RDM1_LATE_START,
    RDM1_CAPTURE_LOSS,
    RDM1_CUT_PACKETS,
    RDM1_ONE_DIRECTION,
    RDM1_EARLY_END,    /* the capture or the connection ends before the packet that would answer it */
    RDM1_OUT_OF_ORDER, /* the two directions are further apart than the order window */
    RDM1_OVER_LIMIT,
    RDM1_UNKNOWN_END,  /* the file does not say when the recording ended */
    RDM1_MISSING_TIME, /* between two files of a set */
    RDM1_CLOCK_STEP,
    RDM1_UNKNOWN_OPERATION,
    RDM1_REPEATED_PACKETS, /* recordings of two vantage points were merged */
    RDM1_ENDED_EARLY,      /* the recorder stopped while its command ran on */
    RDM1_LEFT_OUT,         /* on purpose, by rdm1cap cut or --on-trouble */
    /* No capture could answer it: UDP, junk from a peer, or a loss that the network never repaired. */
    RDM1_NO_TRACE,
    RDM1_EVIDENCE_GAPS
};

enum rdm1_event_kind {
    RDM1_EVENT_SET_UP, /* the connection's set_up has changed */
    RDM1_EVENT_SEND,   /* or an RDM1 frame */
    RDM1_EVENT_WRITE,
    RDM1_EVENT_READ,
    RDM1_EVENT_READ_RESPONSE,
    RDM1_EVENT_OTHER, /* it takes a position, and says nothing else */
    RDM1_EVENT_ACK,
    RDM1_EVENT_SEQUENCE_NAK, /* each NAK is for the position `acked` */
    RDM1_EVENT_RNR_NAK,
    RDM1_EVENT_REFUSAL, /* any other NAK, or a Terminate */
    RDM1_EVENT_RESEND,
    RDM1_EVENT_CONGESTION, /* `side` is to slow down */
    RDM1_EVENT_JUNK,       /* where an RDM1 frame must begin */
    RDM1_EVENT_MISSING,
    RDM1_EVENT_CLOSE,
    RDM1_EVENT_MERGED,   /* the capture shows every packet again after `lag_ns` */
    RDM1_EVENT_OMISSION, /* its sides are those of the connection */
};

struct rdm1_send {
    const struct rdm1_message *message; /* on RDM1, the frame's prefix lies before its bytes */
    enum rdm1_evidence_gap damage;      /* why not all of it was captured */
    bool mixed;                         /* it proves the encoding that the connection does not use */
    bool unverified;                    /* found after a loss, so it may be part of another's payload */
    bool invalidates;
    uint32_t invalidated;
    uint32_t number; /* iWARP's message sequence number */
    void *user;      /* what the observer returned for it */
};

struct rdm1_transfer {
    /* Where the data belongs; and how much the operation asks for, if this packet says. */
    struct rdm1_segment access;
    struct rdm1_span data;
    bool continues; /* an operation that an earlier event began */
    bool last;
    /* iWARP: the buffer that a Read's response names. */
    uint32_t sink_handle;
    uint64_t sink_offset;
};

enum rdm1_refused {
    RDM1_REFUSED_AT_POSITION, /* whatever was sent there; on iWARP, last */
    RDM1_REFUSED_SEND,
    RDM1_REFUSED_WRITE,
    RDM1_REFUSED_READ,
    RDM1_REFUSED_READ_RESPONSE,
    RDM1_REFUSED_NOTHING, /* the refuser has failed by itself */
};

/* What the code of a NAK or a Terminate says about whose fault it is. */
enum rdm1_refusal_code {
    RDM1_CODE_UNKNOWN,
    RDM1_CODE_INVALID_REQUEST, /* on a queue pair also a Send that is too long, and one Read too many */
    RDM1_CODE_ACCESS,          /* the handle, its bounds or its rights */
    RDM1_CODE_OPERATIONAL,     /* a fault inside the refuser */
    RDM1_CODE_NO_BUFFER,
    RDM1_CODE_TOO_LONG,
    RDM1_CODE_DAMAGED, /* MPA's CRC or markers */
};

struct rdm1_refusal {
    const char *what;   /* "NAK" or "Terminate" */
    const char *reason; /* its code in words */
    enum rdm1_refused refused;
    uint32_t number; /* of the Send, or 0; the handle of a Read or Write */
    enum rdm1_refusal_code code;
};

struct rdm1_resend {
    int64_t position, end; /* of a Read response, none */
    int64_t waited_ns;     /* since its sender last got anywhere, or last sent again */
    uint32_t size;
    bool full_sized;
    bool behind_hole; /* what precedes it has still not been seen */
    bool after_rnr_nak;
};

enum rdm1_junk_kind {
    RDM1_JUNK_OPENS,     /* the connection */
    RDM1_JUNK_BYTES,     /* `start` */
    RDM1_JUNK_TOO_LONG,  /* a frame of `size` */
    RDM1_JUNK_UNFINISHED /* `have` bytes of a frame of `size`, which is 0 inside the prefix */
};

struct rdm1_junk {
    enum rdm1_junk_kind kind;
    uint32_t have, size;
    uint8_t start[4]; /* `have` of them */
    bool has_xid;
    uint32_t xid;
};

enum rdm1_hole_note {
    RDM1_HOLE_UNREMARKABLE,
    RDM1_HOLE_INSIDE_RECORD,
    RDM1_HOLE_BYTES,
    RDM1_HOLE_PACKETS,
    RDM1_HOLE_CUT_START,
    RDM1_HOLE_BEFORE_FIRST_RECORD,
    RDM1_HOLE_AFTER_UNVERIFIED,
    RDM1_HOLE_WHOLE_DIRECTION,
    RDM1_HOLE_HELD_BYTES_LIMIT,
    RDM1_HOLE_CONNECTIONS_LIMIT,
};

/* A range of positions, up to the event's `end`, and what it could hold. */
struct rdm1_missing {
    enum rdm1_evidence_gap gap;
    uint32_t messages; /* at most */
    bool operations;   /* the start of an RDMA Read or Write; so could any range that could hold a message */
    enum rdm1_hole_note note;
    uint64_t count; /* of bytes or packets */
    /*
     * The sender had sent none of the range by `complete_ns`. Up to `undated` of its messages may have been
     * sent at any time since; the rest were sent just before the event.
     */
    uint32_t undated;
    int64_t complete_ns;
    uint32_t psn; /* of the first packet, on a queue pair */
};

enum rdm1_close_reason {
    RDM1_OPEN,
    RDM1_CLOSED_DISCONNECT,
    RDM1_CLOSED_FIN,
    RDM1_CLOSED_RESET,
    RDM1_CLOSED_REJECTED,
    RDM1_CLOSED_REFUSED,
    RDM1_CLOSED_RETRIES,
};

struct rdm1_close {
    enum rdm1_close_reason reason;
    bool answers;          /* the peer's, and so comes after it */
    const char *rejection; /* its reason in words */
    bool gave_up;          /* the rejection is only the client's own timeout */
    bool unfinished;
    struct rdm1_junk partial_frame;
};

/* How soon after the packet that it acknowledges an acknowledgement was sent. */
enum rdm1_ack_timing {
    RDM1_ACK_CARRIED, /* with data, at any time */
    RDM1_ACK_BARE,    /* by itself, but TCP may have delayed it */
    RDM1_ACK_PROMPT,
};

struct rdm1_event {
    enum rdm1_event_kind kind;
    int side;
    struct rdm1_connection *connection;
    uint32_t frame; /* that completed it */
    uint32_t frame_count;
    const uint32_t *frames; /* all that carried it, when that is more than one */
    int64_t ns;
    int64_t position, end;
    int64_t acked; /* its sender had acknowledged all before this position of the peer's */
    int64_t after; /* it was sent after all before this one, as far as the capture's order can be trusted */
    /* The network lost it, or something before it: the time that this cost before `ns`, and after. */
    int64_t overdue_ns, delay_ns;
    uint8_t ack_timing; /* of `acked`: an enum rdm1_ack_timing */
    bool asks_ack;      /* its receiver does not wait for more before it acknowledges it */
    bool repaired;      /* it may have been sent earlier than it was captured */
    bool reordered; /* without proof, it is passed on after packets of the peer's that came just after it */
    /* Why the capture may lack something that the peer sent just before. */
    enum rdm1_evidence_gap unconfirmed;
    union {
        struct rdm1_send send;
        struct rdm1_transfer transfer;
        struct rdm1_refusal refusal;
        struct rdm1_resend resend;
        int64_t rnr_wait_ns, lag_ns;
        struct rdm1_junk junk;
        struct rdm1_missing missing;
        struct rdm1_close close;
        const struct rdm1_omission *omission;
    };
};

/* What the analysis must see from the peer before it may call an event a violation. */
enum rdm1_need {
    RDM1_NEEDS_NOTHING = 0,
    RDM1_NEEDS_MESSAGE = 1, /* from the peer: the call that it serves, or a reply that allows it */
    RDM1_NEEDS_DATA = 2,    /* that its sender has asked to read */
    /* Only in `may_wait`: packets of the peer's are held behind a hole, so a missing range is no reason to go
     * on. */
    RDM1_NEEDS_HELD = 4,
};

/* Where events go, in an order that the two directions allow. Their pointers last for the call only. */
struct rdm1_event_sink {
    /* With one of `may_wait` unmet it leaves the event alone and says so, and is offered the event again. */
    enum rdm1_need (*take)(void *context, const struct rdm1_event *event, unsigned may_wait);
    /* `other` is about to be merged into `kept`. */
    void (*merge)(void *context, struct rdm1_connection *kept, struct rdm1_connection *other);
    /* The connection has no more events; it was open, or may have been, until `ns`. */
    void (*end)(void *context, struct rdm1_connection *connection, int64_t ns);
    void *context;
};

#endif
