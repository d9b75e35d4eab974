/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The events that every transport makes from its packets, and that the analysis consumes.
 *
 * A position is a place in what one side sends: a TCP sequence number or a PSN, extended to 64 bits so that
 * it does not wrap. A frame is a packet's number in the capture, as in Wireshark; the unit of RDM1's framing
 * is always called an RDM1 frame. The tap is the place where the capture was recorded.
 */
#ifndef RDM1_EVENT_EVENT_H
#define RDM1_EVENT_EVENT_H

#include "bounds.h"
#include "connection.h"
#include "omission.h"

#define RDM1_NO_POSITION INT64_MIN

enum {
    /*
     * How much of each packet of chunk data is always kept: enough for an RPC header and the start of a
     * COMPOUND.
     */
    RDM1_DATA_PEEK = 1024
};

/*
 * The reasons why a capture cannot decide a check. All but RDM1_CERTAIN and RDM1_NO_TRACE make the coverage
 * partial.
 */
enum rdm1_evidence_gap {
    RDM1_CERTAIN, /* there is no gap */
    RDM1_LATE_START,
    RDM1_CAPTURE_LOSS,
    RDM1_CUT_PACKETS,
    RDM1_ONE_DIRECTION,
    RDM1_EARLY_END,    /* the capture or the connection ends before the packet that would decide the check */
    RDM1_OUT_OF_ORDER, /* the two directions are further apart than the order window */
    RDM1_OVER_LIMIT,
    RDM1_UNKNOWN_END,  /* the file does not say when the recording ended */
    RDM1_MISSING_TIME, /* time is missing between two files of a set */
    RDM1_CLOCK_STEP,
    RDM1_UNKNOWN_OPERATION,
    RDM1_REPEATED_PACKETS, /* recordings of two vantage points were merged */
    RDM1_ENDED_EARLY,      /* the recorder stopped while its command was still running */
    RDM1_LEFT_OUT,         /* rdm1cap cut or --on-trouble left packets out on purpose */
    /*
     * No capture could decide the check: with UDP, junk from a peer, or a loss that the network never
     * repaired.
     */
    RDM1_NO_TRACE,
    RDM1_EVIDENCE_GAPS
};

enum rdm1_event_kind {
    RDM1_EVENT_SET_UP, /* the connection's set_up has changed */
    RDM1_EVENT_SEND,   /* an RDMA Send, or an RDM1 frame */
    RDM1_EVENT_WRITE,
    RDM1_EVENT_READ,
    RDM1_EVENT_READ_RESPONSE,
    RDM1_EVENT_OTHER, /* an operation that only occupies positions */
    RDM1_EVENT_ACK,
    RDM1_EVENT_CUT_ACK,      /* an ACK or a NAK, whose syndrome was not captured */
    RDM1_EVENT_SEQUENCE_NAK, /* a NAK refers to the position `acked` */
    RDM1_EVENT_RNR_NAK,
    RDM1_EVENT_REFUSAL, /* any other NAK, or a Terminate */
    RDM1_EVENT_RESEND,
    RDM1_EVENT_CONGESTION, /* `side` is asked to slow down */
    RDM1_EVENT_JUNK,       /* other bytes stand where an RDM1 frame must begin */
    RDM1_EVENT_MISSING,
    RDM1_EVENT_CLOSE,
    RDM1_EVENT_MERGED,   /* the capture shows every packet again after `lag_ns` */
    RDM1_EVENT_OMISSION, /* the omission's sides are numbered as the connection's are */
};

struct rdm1_send {
    const struct rdm1_message *message; /* on RDM1, the RDM1 frame's prefix precedes its bytes in memory */
    enum rdm1_evidence_gap damage;      /* the gap, if any, that hides part of the message */
    bool mixed;                         /* the message is in the encoding that the connection does not use */
    /* Found by searching after a loss, so it may really be part of another message's payload. */
    bool unverified;
    bool invalidates;
    uint32_t invalidated;
    uint32_t number; /* iWARP's message sequence number (MSN) */
    void *user;      /* the value that the observer's `send` returned */
};

struct rdm1_transfer {
    /* The handle and offset of the data; and the operation's length, if this packet gives it. */
    struct rdm1_segment access;
    struct rdm1_span data;
    bool continues; /* the event continues an operation that an earlier event began */
    bool last;
    /* iWARP only: the data sink buffer of a Read response. */
    uint32_t sink_handle;
    uint64_t sink_offset;
};

enum rdm1_refused {
    RDM1_REFUSED_AT_POSITION, /* the operation at the NAK's PSN; on iWARP, the latest one */
    RDM1_REFUSED_SEND,
    RDM1_REFUSED_WRITE,
    RDM1_REFUSED_READ,
    RDM1_REFUSED_READ_RESPONSE,
    RDM1_REFUSED_NOTHING, /* no operation: the refusing end has failed by itself */
};

/* The classes of NAK and Terminate codes, which show whose fault a refusal is. */
enum rdm1_refusal_code {
    RDM1_CODE_UNKNOWN,
    /* On a queue pair, this includes a Send that is too long and one Read too many. */
    RDM1_CODE_INVALID_REQUEST,
    RDM1_CODE_ACCESS,      /* a bad handle, or a violation of its bounds or rights */
    RDM1_CODE_OPERATIONAL, /* a fault inside the refusing end */
    RDM1_CODE_NO_BUFFER,
    RDM1_CODE_TOO_LONG,
    RDM1_CODE_DAMAGED, /* an error in MPA's CRC or markers */
};

struct rdm1_refusal {
    const char *what;   /* "NAK" or "Terminate" */
    const char *reason; /* the error code in words */
    enum rdm1_refused refused;
    uint32_t number; /* the MSN of a Send, or the handle of an RDMA Read or Write; or 0 */
    enum rdm1_refusal_code code;
};

struct rdm1_resend {
    int64_t position, end; /* RDM1_NO_POSITION for a Read response */
    int64_t waited_ns;     /* the time since the sender's last progress or retransmission */
    uint32_t size;
    bool full_sized;
    bool behind_hole; /* the packets before this one have still not been seen */
    bool after_rnr_nak;
};

enum rdm1_junk_kind {
    RDM1_JUNK_OPENS,    /* the connection opens with junk */
    RDM1_JUNK_BYTES,    /* the junk begins with the bytes in `start` */
    RDM1_JUNK_TOO_LONG, /* an RDM1 frame announces `size` bytes, over the limit in `have` */
    /* Only `have` bytes of an RDM1 frame of `size` came; `size` is 0 inside the prefix. */
    RDM1_JUNK_UNFINISHED
};

struct rdm1_junk {
    enum rdm1_junk_kind kind;
    uint32_t have, size;
    uint8_t start[4]; /* the first `have` bytes */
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

/* A range of positions that the capture lacks, up to the event's `end`, and what the range could hold. */
struct rdm1_missing {
    enum rdm1_evidence_gap gap;
    uint32_t messages; /* the most messages that the range could hold */
    /* The range could hold the start of an RDMA Read or Write. That is implied if `messages` is not 0. */
    bool operations;
    enum rdm1_hole_note note;
    uint64_t count; /* the range's length, in bytes or packets */
    /*
     * The sender had sent none of the range by `complete_ns`. Up to `undated` of its messages may have been
     * sent at any time since then; the rest were sent just before the event.
     */
    uint32_t undated;
    int64_t complete_ns;
    uint32_t complete_frame; /* the packet that gave that time; 0 unless the range is a hole */
    uint32_t psn;            /* on a queue pair, the first missing PSN */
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
    bool answers;          /* this close answers the peer's close, and so comes after it */
    const char *rejection; /* the reason for a rejection, in words */
    bool gave_up;          /* the rejection is only the client's own timeout */
    bool unfinished;
    struct rdm1_junk partial_frame;
};

/* How soon an ACK was sent after the packet that it acknowledges. */
enum rdm1_ack_timing {
    RDM1_ACK_CARRIED, /* piggybacked on data, at any later time */
    RDM1_ACK_BARE,    /* a bare ACK, which TCP may have delayed */
    RDM1_ACK_PROMPT,
};

struct rdm1_event {
    enum rdm1_event_kind kind;
    int side;
    struct rdm1_connection *connection;
    uint32_t frame; /* the frame that completed the event */
    uint32_t frame_count;
    const uint32_t *frames; /* all the frames that carried the event, if there are several */
    int64_t ns;
    int64_t position, end;
    int64_t acked; /* the sender had ACKed all of the peer's positions before this one */
    /*
     * The event was sent after all of the peer's positions before this one, if the capture's order can be
     * trusted.
     */
    int64_t after;
    /*
     * If the network lost this packet or an earlier one: the time that the loss cost before `ns`, and after
     * `ns`.
     */
    int64_t overdue_ns, delay_ns;
    uint8_t ack_timing; /* the enum rdm1_ack_timing of `acked` */
    bool asks_ack;      /* the receiver will ACK this packet without waiting for more */
    bool repaired;      /* the packet filled a hole, so it may have been sent earlier than it was captured */
    /* The event is delivered after packets that the peer sent just later, with no ACK to prove that order. */
    bool reordered;
    /* The gap, if any, that could hide something that the peer sent just before the event. */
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
    RDM1_NEEDS_MESSAGE = 1, /* a message from the peer: the event's call, or a reply that allows the event */
    RDM1_NEEDS_DATA = 2,    /* the data of an RDMA Read that the event's sender has requested */
    /*
     * Only in `may_wait`: some of the peer's requests are queued or held behind a hole, so the event should
     * wait even if a missing range could explain it.
     */
    RDM1_NEEDS_HELD = 4,
};

/*
 * The consumer of events, which come in an order that is consistent with both directions. An event's pointers
 * are valid only during the callback.
 */
struct rdm1_event_sink {
    /*
     * Consumes an event and returns RDM1_NEEDS_NOTHING. If a need in `may_wait` is unmet, it returns that
     * need instead, and gets the event again later.
     */
    enum rdm1_need (*take)(void *context, const struct rdm1_event *event, unsigned may_wait);
    /* `other` is about to be merged into `kept`. */
    void (*merge)(void *context, struct rdm1_connection *kept, struct rdm1_connection *other);
    /* The connection has no more events. It was open, or may have been, until `ns`. */
    void (*end)(void *context, struct rdm1_connection *connection, int64_t ns);
    void *context;
};

#endif
