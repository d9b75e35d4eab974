/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state that the analysis keeps for each connection and each call. Only the files that pass events to the
 * rules include this header; a rule sees only its own part and the judge.
 */
#ifndef RDM1_ANALYSIS_STATE_H
#define RDM1_ANALYSIS_STATE_H

#include "assembly.h"
#include "path.h"
#include "recent.h"
#include "rules/binding.h"
#include "rules/credits.h"
#include "rules/io_pattern.h"
#include "rules/loops.h"
#include "rules/pauses.h"
#include "rules/recovery.h"
#include "rules/refused_calls.h"
#include "rules/stalls.h"
#include "rules/thresholds.h"
#include "timing.h"
#include "windows.h"

enum rdm1_call_state {
    RDM1_CALL_WAITING,
    RDM1_CALL_LONG_RUNNING,        /* past its deadline, in an operation that is allowed to take minutes */
    RDM1_CALL_REPLY_PRESUMED_LOST, /* the capture probably lost the reply, so the call holds no credit */
    RDM1_CALL_CUT_OFF,             /* the connection ended without the reply */
    RDM1_CALL_RESENT,              /* retransmitted on a new connection, where the exchange continues */
};

/* The times up to which RDMA Reads and Writes have been added to the link's periods, or 0. */
struct rdm1_transferred {
    int64_t read_ns, written_ns;
};

/* The periods of a call's wait that the listeners have been notified of. The times are the link's. */
struct rdm1_wait {
    int64_t sent_ns;
    /* The start of the call's period if that is `open`; otherwise the time up to which it was added. */
    int64_t from_ns;
    int64_t on_path_ns; /* the end of the call's RDM1_PERIOD_ROUND_TRIP; 0 until that is added */
    int64_t hidden_ns;  /* the end of a missing range that may hold the reply, or 0 */
    struct rdm1_transferred transferred;
    /*
     * The connection's `transfers` total when the call was sent, and its client queue total at the latest
     * Read data.
     */
    int64_t transfer_ns, client_queue_ns;
    bool counts; /* the call is the client's, not a callback */
    bool open, slotted;
};

static inline enum rdm1_period rdm1_wait_period(const struct rdm1_wait *wait)
{
    return wait->slotted ? RDM1_PERIOD_SLOTTED_CALL : RDM1_PERIOD_CALL;
}

struct rdm1_pending {
    struct rdm1_call call;
    enum rdm1_call_state state;
    GList link;
    GQueue *queue;             /* the queue that holds `link` */
    uint64_t number;           /* the call's number among its requester's calls */
    uint32_t copies;           /* the transmissions of this XID that each took a credit */
    uint32_t long_call_length; /* the length of the position-zero chunk */
    struct rdm1_call_signature signature;
    /* The gap, if any, that could hide the reply although no missing range could hold it. */
    enum rdm1_evidence_gap reply_hidden;
    bool reply_is_kept; /* no omission holds its reply */
    bool proven_hung;   /* an excerpt says that no gap of the whole capture could hide its reply */
    /*
     * The call was retransmitted between a queue pair's two closes, before unanswered_call could be judged.
     */
    bool resent_while_closing;
    uint64_t evidence_mark;
    int64_t sent_ns;
    int64_t waited_before_ns; /* the time waited on earlier connections, while they were open */
    /* The first transmission, if that was on an earlier connection; otherwise first.connection is NULL. */
    struct rdm1_first_transmission first;
    struct rdm1_finding *unanswered; /* an open finding, since a later drop count may withdraw it */
    struct rdm1_timing timing;
    struct rdm1_wait wait;
    struct rdm1_binding binding;
    struct rdm1_offer *offer;
    struct rdm1_assembly *assembly;
    GBytes *long_reply; /* the first bytes that were written to the call's Reply chunk */
};

/* The state of one end, as a sender and as a requester. Either end may call (RFC 8167). */
struct rdm1_side {
    GHashTable *by_xid;
    GQueue pending, presumed_answered; /* each oldest first */
    GList *unacknowledged;             /* the first call in `pending` that has not been ACKed */
    struct rdm1_recent *answered;
    struct rdm1_recent *early_replies; /* replies to calls that had not been seen, each with its time */
    struct rdm1_recent *answerable;    /* XIDs that are not pending, but that the peer may still answer */
    int64_t reply_end;                 /* the position of the latest reply to this end */
    /* The gap, if any, that could hide retransmitted calls on a later connection. */
    enum rdm1_evidence_gap resend_hidden;
    bool resending; /* this end's latest call was a retransmission from an earlier connection */
    bool closed;
    enum rdm1_evidence_gap close_unconfirmed;
    /* The last value from struct rdm1_progress, kept after the connection's last event. */
    int64_t complete_ns;
    struct rdm1_credits credits;
    struct rdm1_offers offers;
    struct rdm1_operations operations;
    struct rdm1_unacknowledged unacknowledged_packets;
    struct rdm1_recovery recovery;
    struct rdm1_stalls stalls;
};

/*
 * The state that the connections between two hosts share. It lasts while the analysis remembers one of them.
 */
struct rdm1_link_state {
    struct rdm1_link link;
    struct rdm1_state *latest; /* the latest connection to make its first call */
    GList recent;              /* in the capture's `recent_links` */
    uint32_t interface;        /* the interface that recorded the link's latest call */
    uint64_t calls, bytes;
    int64_t first_ns, last_ns; /* the times of the link's first call and latest reply */
    struct rdm1_window_parts windows[RDM1_WINDOWS];
    struct rdm1_refused_calls refused;
    struct rdm1_pauses pauses;
    struct rdm1_io_pattern io;
    struct rdm1_loops loops;
};

/* The length of the union of periods that arrive roughly in order. */
struct rdm1_covered {
    int64_t ns, until_ns;
};

struct rdm1_state {
    struct rdm1_capture_state *capture;
    struct rdm1_connection *connection;
    struct rdm1_totals *totals;
    struct rdm1_evidence evidence;
    struct rdm1_thresholds thresholds;
    struct rdm1_side sides[2];
    struct rdm1_finding *request_unanswered; /* the open connection_unanswered finding, or NULL */
    struct rdm1_finding *refusal; /* an rdma_refused finding that is open until a drop count, or NULL */
    bool set_up_checked, refused;
    bool faulted[2]; /* that side has broken the protocol */
    uint32_t close_frame;
    int64_t close_ns;
    int64_t down_ns; /* when the connection closed or failed, or RDM1_NEVER */
    /* The time of the next check, or RDM1_NEVER; `deadline` is its entry in the capture's `deadlines`. */
    int64_t deadline_ns;
    GSequenceIter *deadline;
    struct rdm1_link_state
        *link_state; /* NULL until the first call; the members from here to `later` are valid only with it */
    int client;
    uint32_t credits_asked;
    uint64_t session;         /* the session of the latest answered call that had one */
    uint8_t replied;          /* the value of `reply` for the current event's struct rdm1_sent */
    int64_t calls_unseen_ns;  /* the end of the latest missing range that may hold calls, or 0 */
    int64_t omitted_since_ns; /* the start of an omission that no event has followed yet, or 0 */
    struct {
        int64_t from_ns, to_ns;
    } transfer;                        /* the current transfer period, which may still grow */
    struct rdm1_transferred unmatched; /* for the operations whose calls' chunks the capture does not show */
    /*
     * The total time in transfer; and, by enum rdm1_end, the total time in which that end's packets were
     * queued.
     */
    struct rdm1_covered transfers, queues[2];
    uint64_t answered;                  /* 1 more than the highest number of an answered call */
    struct rdm1_state *earlier, *later; /* the neighbouring connections of the link */
    GList link;
};

static inline bool rdm1_is_down(const struct rdm1_state *state)
{
    return state->down_ns != RDM1_NEVER;
}

#endif
