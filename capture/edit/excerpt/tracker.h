/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows an engine to learn which connection and which call each packet belongs to, so that rdm1cap cut and
 * --on-trouble can choose the packets of an excerpt.
 *
 *     engine = rdm1_engine_new(&options, tracker_observer(tracker), listeners, n);   one is tracker_listener
 *     for each packet:
 *         tracker_begin(tracker); rdm1_engine_feed(engine, &packet); tracker_end(tracker, &packet);
 */
#ifndef RDM1_EXCERPT_TRACKER_H
#define RDM1_EXCERPT_TRACKER_H

#include "core/engine.h"
#include "runs.h"

/* A connection, with a reference count. A run of its packets may span other connections' packets too. */
struct tracked_connection {
    size_t references; /* not a GRcBox, since each recorded packet takes one */
    struct rdm1_connection *connection;
    uint64_t packets, latest;        /* how many it has, and the number of the last */
    struct rdm1_side_state sides[2]; /* after that packet */
    uint64_t set_up_end;             /* the last packet before its first message */
    uint64_t first_exchange_end;     /* the last packet of its first reply */
    uint64_t last_reply;             /* the first packet of its latest reply */
    uint64_t packets_at_last_reply;
    GQueue pending; /* of struct tracked_call */

    /* For the tracker's owner. */
    GArray *wanted, *wanted_transfers, *wanted_holes; /* runs, or NULL */
    uint64_t stamp;

    /* The tracker's own. */
    struct run behind_hole; /* the latest packets that came while others were held behind a hole */
    uint64_t backlog_from;  /* the first packet that the analysis had not seen in full at the last, or 0 */
    bool has_hole, has_message, has_reply, had_flow;
    int64_t latest_ns;
};

struct tracked_call {
    struct tracked_connection *connection; /* a reference */
    int side;
    uint32_t xid;
    struct run call, reply; /* `reply` is zeros without one */
    GArray *transfers;      /* runs of its RDMA Reads and Writes, retransmissions and NAKs; or NULL */
    GArray *holes;          /* runs that show the first holes that could hold its reply; or NULL */
    int64_t ns;
    /*
     * An excerpt must not say that it waits: the capture may lack its reply, or this is a message of no
     * exchange. An overdue call is exempt, since its `holes` show from when on the reply may be missing.
     */
    bool in_doubt;
    bool overdue; /* a stall counts it */
    bool cited;   /* a finding that takes several exchanges may rest on it */
    GList link;
};

enum packet_kind {
    PACKET_OTHER,
    PACKET_CANDIDATE, /* it may yet be named as an earlier packet of a connection */
    PACKET_CONTEXT,   /* a pause frame or an ICMP error */
    PACKET_MEMBER,
    PACKET_FRAGMENT, /* an earlier IP fragment of the datagram that the next member completes */
};

struct tracked_packet {
    enum packet_kind kind;
    int side;
    uint64_t number;
    struct tracked_connection *connection; /* of a member or a fragment */
    uint64_t ordinal;                      /* of a member among its connection's, from 1 */
    uint64_t
        anchor; /* the number by which it is kept or left out: its own, or that of its datagram's member */
    struct rdm1_side_state before[2]; /* the connection's state before a member */
};

struct tracker_calls {
    /* Once for each packet, and again for a candidate that turns out to be a member or a fragment. */
    void (*packet)(void *context, const struct tracked_packet *packet);
    /* The call has its reply, or will get none. Returns true to keep it, until tracked_call_free. */
    bool (*call_ended)(void *context, struct tracked_call *call);
    void *context;
};

struct tracker *tracker_new(const struct tracker_calls *calls);
/* After its engine has been freed. */
void tracker_free(struct tracker *tracker);

const struct rdm1_observer *tracker_observer(const struct tracker *tracker);
/* The listener uses the `user` member of each exchange, so no other listener may. */
struct rdm1_listener tracker_listener(struct tracker *tracker);

/* Returns the number of the packet that is about to be fed. */
uint64_t tracker_begin(struct tracker *tracker);
void tracker_end(struct tracker *tracker, const struct rdm1_captured *packet);

/* Gives the packets that a finding, which is being raised, is about. Returns their connection, or NULL. */
struct tracked_connection *tracker_find(const struct tracker *tracker, const struct rdm1_finding *finding,
                                        struct run *run);

/* The connections that may still have packets or calls, and some that have ended. Free with g_list_free. */
GList *tracker_connections(const struct tracker *tracker);

static inline struct tracked_connection *tracked_connection_ref(struct tracked_connection *connection)
{
    connection->references++;
    return connection;
}

void tracked_connection_unref(void *connection);
/* Whether the connection was closed, refused or rejected, or ran out of retries. */
bool tracked_connection_is_down(const struct tracked_connection *connection);

/* Whether the connection is up, or is still being asked for at `ns`. */
bool tracked_connection_is_alive(const struct tracked_connection *connection, int64_t ns);

void tracked_call_free(void *data);
/* Adds the runs of all its packets. */
void tracked_call_add_runs(const struct tracked_call *call, GArray **runs);

#endif
