/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the analysis keeps for a connection and for a call. Only the files that hand events to the rules
 * include this; a rule sees its own part, and the judge.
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
    RDM1_CALL_LONG_RUNNING,        /* past its deadline, in an operation that may lawfully take minutes */
    RDM1_CALL_REPLY_PRESUMED_LOST, /* by the capture, so the call holds no credit */
    RDM1_CALL_CUT_OFF,             /* its connection ended without the reply */
    RDM1_CALL_RESENT,              /* on a new connection, where the exchange goes on */
};

/* What the link's listeners have been told of a call's wait. The times are the link's. */
struct rdm1_wait {
    int64_t sent_ns;
    int64_t from_ns;    /* when its period began if that is `open`; else how far it has been passed on */
    int64_t on_path_ns; /* the end of its RDM1_PERIOD_ROUND_TRIP; 0 until that has been passed on */
    int64_t hidden_ns;  /* the end of a hole that may hold its reply, or 0 */
    int64_t read_ns, written_ns; /* how far its RDMA Reads and Writes have been passed on, or 0 */
    /* The connection's two struct rdm1_covered, when the call was sent and when its Read data was. */
    int64_t transfer_ns, client_queue_ns;
    bool counts; /* it is the client's, and no callback */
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
    GQueue *queue;             /* that `link` is in */
    uint64_t number;           /* among its requester's calls */
    uint32_t copies;           /* that took a credit */
    uint32_t long_call_length; /* of its position-zero chunk */
    struct rdm1_call_signature signature;
    /* Why the capture may lack its reply, although no missing range could hold that. */
    enum rdm1_evidence_gap reply_hidden;
    bool reply_is_kept; /* no omission holds its reply */
    uint64_t evidence_mark;
    int64_t sent_ns;
    int64_t waited_before_ns;             /* on earlier connections, while they were open */
    struct rdm1_first_transmission first; /* on an earlier connection; else its `connection` is NULL */
    struct rdm1_finding *unanswered;      /* open, since a drop count may come later */
    struct rdm1_timing timing;
    struct rdm1_wait wait;
    struct rdm1_binding binding;
    struct rdm1_offer *offer;
    struct rdm1_assembly *assembly;
    GBytes *long_reply; /* the first bytes that were written to its Reply chunk */
};

/* One end, as a sender and as a requester. Either end may call (RFC 8167). */
struct rdm1_side {
    GHashTable *by_xid;
    GQueue pending, presumed_answered; /* each oldest first */
    GList *unacknowledged;             /* the first such call of `pending` */
    struct rdm1_recent *answered;
    struct rdm1_recent *early_replies; /* to calls that had not been seen, each with its time */
    struct rdm1_recent *answerable;    /* messages that are no pending call, but that the peer may answer */
    int64_t reply_end;                 /* the position of the latest reply that it got */
    enum rdm1_evidence_gap resend_hidden; /* why a later connection may lack its calls, sent again */
    bool resending;                       /* its last call was one of an earlier connection's */
    bool closed;
    enum rdm1_evidence_gap close_unconfirmed;
    int64_t complete_ns; /* as in struct rdm1_progress, once the connection has no more events */
    struct rdm1_credits credits;
    struct rdm1_offers offers;
    struct rdm1_operations operations;
    struct rdm1_unacknowledged unacknowledged_packets;
    struct rdm1_recovery recovery;
    struct rdm1_stalls stalls;
};

/* What the connections between two hosts share. It lasts as long as the analysis remembers one of them. */
struct rdm1_link_state {
    struct rdm1_link link;
    struct rdm1_state *latest; /* of the connections that have made a call */
    GList recent;              /* in the capture's `recent_links` */
    uint32_t interface;        /* that recorded its latest call */
    uint64_t calls, bytes;
    int64_t first_ns, last_ns; /* of its first call and its latest reply */
    struct rdm1_window_parts windows[RDM1_WINDOWS];
    struct rdm1_refused_calls refused;
    struct rdm1_pauses pauses;
    struct rdm1_io_pattern io;
    struct rdm1_loops loops;
};

/* The length of the union of some periods that come roughly in order. */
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
    struct rdm1_finding *request_unanswered; /* open */
    bool set_up_checked, refused;
    bool faulted[2]; /* that side has broken the protocol */
    uint32_t close_frame;
    int64_t close_ns;
    int64_t down_ns;     /* when it closed or failed, or RDM1_NEVER */
    int64_t deadline_ns; /* RDM1_NEVER unless it is in the capture's `deadlines`, at `deadline` */
    GSequenceIter *deadline;
    struct rdm1_link_state
        *link_state; /* NULL until its first call; the members down to `earlier` are for that link */
    int client;
    uint32_t credits_asked;
    uint64_t session;         /* of the latest call that showed one */
    uint8_t replied;          /* for the struct rdm1_sent of the current event */
    int64_t calls_unseen_ns;  /* the end of the latest hole that may hold calls, or 0 */
    int64_t omitted_since_ns; /* the start of an omission that no event has followed yet, or 0 */
    struct {
        int64_t from_ns, to_ns;
    } transfer; /* a period that may yet grow */
    /* All its periods of transfer; and those in which a packet of each enum rdm1_end lay in a queue. */
    struct rdm1_covered transfers, queues[2];
    uint64_t answered;                  /* 1 more than the number of the latest call that has its reply */
    struct rdm1_state *earlier, *later; /* on that link */
    GList link;
};

static inline bool rdm1_is_down(const struct rdm1_state *state)
{
    return state->down_ns != RDM1_NEVER;
}

#endif
