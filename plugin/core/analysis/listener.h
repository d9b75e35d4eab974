/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the analysis notifies its listeners of. A pointer lasts for the call only, unless it has a reference
 * count. */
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
    /* Of its first sending, which may have been on an earlier connection. */
    uint32_t first_frame;
    int64_t first_ns;
    struct rdm1_procedure procedure;
    uint32_t depth; /* the calls in flight on its connection once it was sent */
    enum rdm1_rpc_protection protection;
    uint64_t bytes; /* of both RPC messages, inline and by chunk */
    /* Native transports only: the bytes of its chunks. */
    uint64_t offered, moved;
    int64_t chunks_ns; /* from the first to the last of its RDMA Reads, and likewise of its Writes */
    /* These are final at the reply. The four parts add up to the response time. */
    int64_t response_ns, round_trip_ns, server_ns, transfer_ns, recovery_ns;
    uint64_t read_bytes, written_bytes; /* of file data */
    uint32_t error_code;                /* of an RDMA_ERROR */
    enum rdm1_rpc_status rpc_status;
    uint32_t nfs_status;
    bool slots_hidden;         /* the reply may state the size of a session, but cannot be read that far */
    uint32_t failed_operation; /* of a COMPOUND */
    void *user;                /* the listener's own */
};

struct rdm1_message_info {
    const struct rdm1_event *event;
    enum rdm1_role role;
    struct rdm1_exchange *exchange; /* NULL unless it is a call, or a reply to one that was seen */
    const struct rdm1_link *link;   /* NULL until the connection has made a call */
    bool backchannel;
    struct rdm1_account_change account;
    bool has_grant; /* a grant is in force after this message */
    uint32_t granted;
};

/* An RDMA Read or Write, or a packet of its data, in one segment. */
struct rdm1_transfer_info {
    const struct rdm1_event *event;
    struct rdm1_exchange *exchange;
    enum rdm1_chunk_kind kind;
    uint32_t chunk, segment; /* counted from 1; a read chunk goes by its position instead */
    uint32_t handle;
    uint32_t start, length; /* within the segment */
    bool data;              /* false for a Read request */
};

/* An RPC message with the data of its chunks put back. */
struct rdm1_whole_message {
    void *message; /* the `user` of its Send */
    uint32_t frame;
    GBytes *bytes;          /* up to the first that the capture lacks; take a reference to keep them */
    uint32_t length;        /* of all of it */
    uint32_t data_at;       /* where its first DDP-eligible item's data begins, or UINT32_MAX */
    const uint32_t *frames; /* the packets that carried its chunks' data */
    uint32_t frame_count;
};

/* Any function may be NULL. */
struct rdm1_listener {
    void (*connection)(void *context, struct rdm1_connection *connection);
    /* `other` has turned out to be one direction of another connection. The listener knows of both. */
    void (*merged)(void *context, struct rdm1_connection *other);
    void (*message)(void *context, const struct rdm1_message_info *info);
    /* When a finding is raised, and again whenever its rule or its state changes. */
    void (*finding)(void *context, struct rdm1_finding *finding);
    void (*transfer)(void *context, const struct rdm1_transfer_info *info);
    /* Once for each message of a native transport that rdm1_is_reduced, if that holds an RPC message. */
    void (*whole)(void *context, const struct rdm1_whole_message *whole);
    /*
     * The times of these two are those at which the server's packets pass the tap, which differ from the
     * client's own by a constant. They come only roughly in order. A period without an end yet goes `to_ns`
     * RDM1_NEVER; one that runs backwards undoes that part of an earlier one.
     */
    void (*period)(void *context, const struct rdm1_link *link, enum rdm1_period kind, int64_t from_ns,
                   int64_t to_ns);
    /* From `ns` on the window has this size; 0 when that is not known. */
    void (*window)(void *context, const struct rdm1_link *link, enum rdm1_window window, int64_t ns,
                   uint32_t size);
    /* The analysis forgets a call that has had no reply. `gap` is why the capture may lack that. */
    void (*unanswered)(void *context, const struct rdm1_exchange *exchange, enum rdm1_evidence_gap gap);
    /* A finding that is yet to be raised may rest on this exchange, whose reply is being judged. */
    void (*cited)(void *context, const struct rdm1_exchange *exchange);
    /* A counter of the recorded adapter rose by this much. */
    void (*counter)(void *context, const char *name, uint64_t rise);
    /* A resend, a NAK or a Terminate belongs to the exchange with this XID. */
    void (*serves)(void *context, uint32_t frame, uint32_t xid);
    /* The first packet of an interface that has a description. */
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

/* Whether some of its RPC message goes by chunk. */
static inline bool rdm1_is_reduced(const struct rdm1_message *m)
{
    enum rdm1_rpc_type type = rdm1_rpc_type(m);

    if (m->proc == RDMA_NOMSG)
        return m->status == RDM1_WHOLE;
    return type != RDM1_RPC_UNKNOWN && (type == RDM1_RPC_CALL ? m->reads.bytes : m->writes.bytes) > 0;
}

#endif
