/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A strict libibverbs.so.1. Its devices are the folders that hardware.py makes in $STANDIN_VERBS:
 *
 *     device, port1, port2...   the raw attribute structs
 *     wire1, wire2...           what crosses that port: a struct arrival, its bytes, and so on
 *     events                    a FIFO of asynchronous events, each an int for its type
 *     calls                     written here: the name of each call
 *     refuse_CALL               an int: the errno with which that call fails
 *     iwarp, legacy             flags: the transport, and a context that is not extended
 *     mlx4, raw_infiniband      flags: see below
 *
 * On InfiniBand, mlx4 refuses a raw packet QP and mirrors to a UD QP. Any other device is like mlx5: it takes
 * a flow for either, and mirrors nothing to a UD QP. Whether mlx5 mirrors to a raw one is not known, so the
 * stand-in does that only with the flag raw_infiniband.
 *
 * Whatever a provider would refuse fails with an errno. So does what would hang or corrupt it. Each mistake
 * of the caller also puts a line with "stand-in:" on standard error, which fails any test.
 */
#ifndef RDM1_STANDIN_H
#define RDM1_STANDIN_H

#include <infiniband/verbs.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

struct arrival {
    uint32_t length, status; /* the status of the packet's completion, normally 0 */
};

struct opened {
    struct ibv_device device;
    int objects; /* the number of protection domains and channels */
    struct verbs_context extended;
};

struct domain {
    struct ibv_pd pd;
    struct region *regions;
    int queue_pairs;
};

struct region {
    struct ibv_mr mr;
    int access;
    struct region *next;
};

/* The channel's descriptor is an epoll of `events` and, only while an event is requested, of `wire`. */
struct channel {
    struct ibv_comp_channel channel;
    int events; /* an eventfd that counts the events */
    int wire;   /* inotify */
    struct completions *cq;
};

struct completions {
    struct ibv_cq cq;
    struct ibv_wc *entries;
    uint32_t first, count, unacknowledged;
    bool requested, overrun;
    struct queue_pair *qp;
};

struct receive {
    uint64_t id;
    struct ibv_sge buffer;
};

struct queue_pair {
    struct ibv_qp qp;
    struct receive *receives;
    uint32_t first, count, capacity;
    uint32_t unpolled; /* a receive keeps its place until its completion is polled */
    uint8_t port;
    bool mirrors; /* a sniffer flow would deliver packets to this queue pair */
    struct ibv_flow flow;
    int wire; /* -1 without a flow */
    off_t offset;
};

#pragma GCC visibility push(hidden)

/* device.c */
void path_of(const struct ibv_device *device, const char *name, char path[PATH_MAX]);
/* Logs the call. Returns 0, or sets and returns the errno with which the test wants the call to fail. */
int enter(const struct ibv_context *context, const char *call);
/* Prints the caller's mistake, sets errno to `number`, and returns `number`. */
int mistake(int number, const char *what);
bool has_flag(const struct ibv_device *device, const char *name);
bool capable(int capability);
bool read_device(const struct ibv_context *context, struct ibv_device_attr *attr);
bool read_port(const struct ibv_context *context, uint8_t number, struct ibv_port_attr *attr);
void count_object(struct ibv_context *context, int change);

/* memory.c. Pinning counts against RLIMIT_MEMLOCK, and sets errno on failure. */
bool pin(size_t size);
void unpin(size_t size);
bool is_writable(const struct ibv_pd *pd, const struct ibv_sge *buffer);

/* completions.c */
void complete(struct completions *cq, const struct ibv_wc *completion);
int poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *completions);
int req_notify_cq(struct ibv_cq *cq, int solicited_only);

/*
 * queue_pair.c. Each verbs call begins with catch_up, which does the work that an adapter would have done
 * since the previous call.
 */
void catch_up(struct queue_pair *qp);
int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *request, struct ibv_recv_wr **refused);
struct ibv_flow *create_flow(struct ibv_qp *qp, struct ibv_flow_attr *attr);
int destroy_flow(struct ibv_flow *flow);

#pragma GCC visibility pop

#endif
