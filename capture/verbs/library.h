/* SPDX-License-Identifier: GPL-2.0-or-later */
/* libibverbs, loaded at run time. Only this folder includes it. */
#ifndef RDM1_VERBS_LIBRARY_H
#define RDM1_VERBS_LIBRARY_H

#include <infiniband/verbs.h>

#include "core/base/port_text.h"

#define VERBS_FIELDS_BEFORE(field) ((1U << (field)) - 1)

/* Each is the exported function ibv_NAME. Those that verbs.h defines inline are called directly. */
struct verbs_library {
    struct ibv_device **(*get_device_list)(int *count);
    void (*free_device_list)(struct ibv_device **list);
    const char *(*get_device_name)(struct ibv_device *device);
    struct ibv_context *(*open_device)(struct ibv_device *device);
    int (*close_device)(struct ibv_context *context);
    int (*query_device)(struct ibv_context *context, struct ibv_device_attr *attr);
    int (*query_port)(struct ibv_context *context, uint8_t number, struct ibv_port_attr *attr);

    /* Each of these may be NULL. */
    int (*get_async_event)(struct ibv_context *context, struct ibv_async_event *event);
    void (*ack_async_event)(struct ibv_async_event *event);
    const char *(*wc_status_str)(enum ibv_wc_status status);

    /* The first of the rest that the library lacks, or NULL. Only a sniffer needs them. */
    const char *missing;
    struct ibv_pd *(*alloc_pd)(struct ibv_context *context);
    int (*dealloc_pd)(struct ibv_pd *pd);
    struct ibv_mr *(*reg_mr)(struct ibv_pd *pd, void *address, size_t length, int access);
    int (*dereg_mr)(struct ibv_mr *mr);
    struct ibv_comp_channel *(*create_comp_channel)(struct ibv_context *context);
    int (*destroy_comp_channel)(struct ibv_comp_channel *channel);
    struct ibv_cq *(*create_cq)(struct ibv_context *context, int entries, void *cq_context,
                                struct ibv_comp_channel *channel, int vector);
    int (*destroy_cq)(struct ibv_cq *cq);
    int (*get_cq_event)(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **cq_context);
    void (*ack_cq_events)(struct ibv_cq *cq, unsigned count);
    struct ibv_qp *(*create_qp)(struct ibv_pd *pd, struct ibv_qp_init_attr *attr);
    int (*modify_qp)(struct ibv_qp *qp, struct ibv_qp_attr *attr, int mask);
    int (*destroy_qp)(struct ibv_qp *qp);
};

/* On failure, see dlerror. */
bool verbs_library_load(struct verbs_library *library);

/* The errno of a call that returned `result`, which is not 0. Most return it, but some return -1. */
int verbs_errno(int result);

/* Fills in the state, MTU and so on of the port that has this number. Returns 0 or an errno. */
int verbs_query_port(const struct verbs_library *library, struct ibv_context *context,
                     struct rdm1_port *port);

#endif
