/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The interface through which the analysis notifies its listeners. A pointer is valid only during the
 * callback, unless its object has a reference count.
 */
#ifndef RDM1_ANALYSIS_LISTENER_H
#define RDM1_ANALYSIS_LISTENER_H

#include "core/event/event.h"
#include "core/nfs/procedure.h"
#include "coverage.h"
#include "finding.h"
#include "link.h"
#include "totals.h"

enum rdm1_role {
    RDM1_NEITHER,
    RDM1_CALL,
    RDM1_REPLY
};

struct rdm1_exchange {
    uint32_t xid;
    uint32_t call_frame;
    /* The frame and time of the call's first transmission, which may have been on an earlier connection. */
    uint32_t first_frame;
    int64_t first_ns;
    struct rdm1_procedure procedure;
    uint32_t depth; /* the calls in flight on the connection, including this one, when it was sent */
    enum rdm1_rpc_protection protection;
    uint64_t bytes; /* the length of both RPC messages, including chunk data */
    /* On native transports only: the bytes that the chunks offered, and those that moved. */
    uint64_t offered, moved;
    /* The time from the first to the last RDMA Read packet, plus the same for RDMA Writes. */
    int64_t chunks_ns;
    /* These times are final at the reply. The last four add up to the response time. */
    int64_t response_ns, round_trip_ns, server_ns, transfer_ns, recovery_ns;
    uint64_t read_bytes, written_bytes; /* file data */
    uint32_t error_code;                /* the code of an RDMA_ERROR reply, or 0 */
    enum rdm1_rpc_status rpc_status;
    uint32_t nfs_status;
    bool slots_hidden;         /* the reply may give the session's slot count, but cannot be read that far */
    uint32_t failed_operation; /* the operation that failed in a COMPOUND */
    void *user;                /* for the listener's use */
};

struct rdm1_message_info {
    const struct rdm1_event *event;
    enum rdm1_role role;
    struct rdm1_exchange *exchange; /* NULL unless the message is a call, or the reply to a captured call */
    const struct rdm1_link *link;   /* NULL until the connection has made a call */
    bool backchannel;
    struct rdm1_account_change account;
    bool all_headers; /* the inline payload is known to be NFS without file data */
    bool has_grant;   /* a grant is in force after this message */
    uint32_t granted;
};

/* The part of an RDMA Read or Write, or of one packet of its data, that lies in one segment. */
struct rdm1_transfer_info {
    const struct rdm1_event *event;
    struct rdm1_exchange *exchange;
    enum rdm1_chunk_kind kind;
    uint32_t chunk, segment; /* counted from 1; for a Read chunk, `chunk` is its position */
    uint32_t handle;
    uint32_t start, length; /* within the segment */
    bool data;              /* false for a Read request */
};

/* An RPC message with the data of its chunks put back. */
struct rdm1_whole_message {
    void *message; /* the `user` of the message's Send */
    uint32_t frame;
    GBytes *bytes;          /* up to the first byte that the capture lacks; take a reference to keep them */
    uint32_t length;        /* the length of the whole message */
    uint32_t data_at;       /* the offset of the first DDP-eligible item's data, or UINT32_MAX */
    const uint32_t *frames; /* the frames that carried the chunk data */
    uint32_t frame_count;
};

/* Any callback may be NULL. */
struct rdm1_listener {
    void (*connection)(void *context, struct rdm1_connection *connection);
    /*
     * `other` has turned out to be one direction of another connection. Both were passed to `connection`
     * before.
     */
    void (*merged)(void *context, struct rdm1_connection *other);
    void (*message)(void *context, const struct rdm1_message_info *info);
    /* Called when a finding is raised, and again whenever its rule or its state changes. */
    void (*finding)(void *context, struct rdm1_finding *finding);
    void (*transfer)(void *context, const struct rdm1_transfer_info *info);
    /* Called once for each reduced RPC message on a native transport. */
    void (*whole)(void *context, const struct rdm1_whole_message *whole);
    /*
     * Adds a period to a link. The times of `period` and `window` are those at which the server's packets
     * pass the tap; they differ from the client's times by a constant. They come only roughly in order. A
     * period with no end yet has `to_ns` RDM1_NEVER, and a period that runs backwards cancels that part of an
     * earlier one.
     */
    void (*period)(void *context, const struct rdm1_link *link, enum rdm1_period kind, int64_t from_ns,
                   int64_t to_ns);
    /* From `ns` on, the window has this size; 0 means that the size is not known. */
    void (*window)(void *context, const struct rdm1_link *link, enum rdm1_window window, int64_t ns,
                   uint32_t size);
    /* The analysis is forgetting a call that had no reply. `gap` is why the capture may lack the reply. */
    void (*unanswered)(void *context, const struct rdm1_exchange *exchange, enum rdm1_evidence_gap gap);
    /* This exchange, whose reply is being judged, may become evidence for a later finding. */
    void (*cited)(void *context, const struct rdm1_exchange *exchange);
    /* A hung_call or stalled_call counts this call, which has no reply. It may be said of a call again. */
    void (*overdue)(void *context, const struct rdm1_exchange *exchange);
    /* The capture lacks a range of one side's packets. */
    void (*missing)(void *context, const struct rdm1_event *event);
    /* A counter of the recorded adapter rose by this much. */
    void (*counter)(void *context, const char *name, uint64_t rise);
    /* The retransmission, NAK or Terminate in `frame` belongs to the exchange with this XID. */
    void (*serves)(void *context, uint32_t frame, uint32_t xid);
    /* Called at the first packet of an interface that has a description. */
    void (*interface)(void *context, uint32_t id, const char *description);
    /* The capture has ended, and every finding is closed. */
    void (*end)(void *context, const struct rdm1_coverage *coverage);
    void *context;
};

struct rdm1_listeners {
    struct rdm1_listener *first, *end;
};

/* Calls the function `name` of each listener that has one. */
#define RDM1_NOTIFY(listeners, name, ...)                                                                    \
    for (const struct rdm1_listener *each = (listeners)->first; each < (listeners)->end; each++)             \
    (each->name ? each->name(each->context, __VA_ARGS__) : (void)0)

/* Whether part of the RPC message travels in chunks (RFC 8166 section 3.4.4). */
static inline bool rdm1_is_reduced(const struct rdm1_message *m)
{
    enum rdm1_rpc_type type = rdm1_rpc_type(m);

    if (m->proc == RDMA_NOMSG)
        return m->status == RDM1_WHOLE;
    return type != RDM1_RPC_UNKNOWN && (type == RDM1_RPC_CALL ? m->reads.bytes : m->writes.bytes) > 0;
}

#endif
