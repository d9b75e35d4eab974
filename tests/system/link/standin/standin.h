/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A strict stand-in for both librdmacm.so.1 and libibverbs.so.1, with one device. Its fabric is a TCP
 * connection on loopback to rdma_server.py. $STANDIN_RDMA says what the device is:
 *
 *     roce, iwarp   the transport. On iWARP a Send without a receive is fatal, and failures are errnos.
 *     none          there is no device
 *     no_cm         there is a device, but no /dev/infiniband/rdma_cm
 *
 * No address but 127.0.0.1 is ever contacted. A few others fail in the ways that cm.c lists.
 *
 * What a device would refuse, this one refuses: a bad rkey, bounds or access, a Send that is too long, a Send
 * With Invalidate, memory over RLIMIT_MEMLOCK, and full queues. Each mistake of the caller, including an
 * object that is left at exit, also puts a line with "stand-in:" on standard error, which fails any test.
 */
#ifndef RDM1_LINK_STANDIN_H
#define RDM1_LINK_STANDIN_H

#include <infiniband/verbs.h>
#include <pthread.h>
#include <rdma/rdma_cma.h>
#include <stdbool.h>

/* A packet on the TCP connection, in host byte order. `length` bytes follow, except after WIRE_READ. */
struct packet {
    uint64_t offset;
    uint32_t kind, key, length, unused;
};

enum packet_kind {
    WIRE_REQUEST, /* `key` is the responder resources */
    WIRE_ACCEPT,
    WIRE_REJECT, /* `key` is the reason */
    WIRE_SEND,
    WIRE_SEND_INVALIDATE,
    WIRE_WRITE,
    WIRE_READ,
    WIRE_READ_RESPONSE,
    WIRE_UNPLUG, /* the test makes this host's device fail */
};

struct region {
    struct ibv_mr mr;
    int access;
    struct region *next;
};

struct channel {
    struct ibv_comp_channel channel;
    int write_end;
};

struct completions {
    struct ibv_cq cq;
    struct ibv_wc *entries;
    uint32_t first, count, unacknowledged;
    bool armed;
    struct identifier *user;
};

struct receive {
    uint64_t id;
    struct ibv_sge buffer;
};

/* An rdma_cm_id, with its queue pair. */
struct identifier {
    struct rdma_cm_id id;
    enum {
        IDLE,
        ADDRESS_RESOLVED,
        ROUTE_RESOLVED,
        CONNECTING,
        ESTABLISHED,
        ENDED
    } state;
    bool failed; /* the queue pair is in the error state */
    int unacknowledged;
    int wire; /* -1 until the thread runs */
    pthread_t thread;

    struct ibv_qp qp;
    struct ibv_qp_cap capacity;
    struct receive *receives;
    uint32_t first_receive, receive_count;
    uint32_t sends; /* a Send keeps its place in the queue until its completion is polled */
};

#pragma GCC visibility push(hidden)

/*
 * device.c. The lock guards every object; `posted` is signalled when a receive is posted or a queue pair
 * fails.
 */
extern pthread_mutex_t lock;
extern pthread_cond_t posted;
extern int objects;
bool device_is(const char *kind);
struct ibv_context *shared_context(void);
/* Prints the caller's mistake, sets errno to `number`, and returns `number`. */
int mistake(int number, const char *what);
void raise_async_event(enum ibv_event_type type);
/*
 * Returns the memory at this address, if a region has the key, covers the range and allows the access;
 * otherwise NULL.
 */
uint8_t *find_memory(uint32_t key, bool remote, uint64_t address, uint32_t length, int access);

/* queues.c. The caller holds the lock, except for those that verbs.h calls inline. */
void complete(struct identifier *id, uint64_t wr_id, enum ibv_wc_opcode opcode, enum ibv_wc_status status,
              uint32_t length);
void fail_queue_pair(struct identifier *id);
int poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *completions);
int req_notify_cq(struct ibv_cq *cq, int solicited_only);
int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *request, struct ibv_recv_wr **refused);
int post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **refused);

/* cm.c. The caller holds the lock. */
void raise_cm_event(struct identifier *id, enum rdma_cm_event_type type, int status, const void *private_data,
                    uint32_t size);

/* wire.c */
void put_packet(const struct identifier *id, struct packet packet, const void *bytes);
/* The thread that does the device's work for an identifier. */
void *run_device(void *identifier);

#pragma GCC visibility pop

#endif
