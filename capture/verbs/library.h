/* SPDX-License-Identifier: GPL-2.0-or-later */
/* libibverbs and librdmacm, loaded at run time. Only this folder includes this header. */
#ifndef RDM1_VERBS_LIBRARY_H
#define RDM1_VERBS_LIBRARY_H

#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

#include "core/base/port_text.h"

#define VERBS_FIELDS_BEFORE(field) ((1U << (field)) - 1)

/*
 * Each member NAME is the exported function ibv_NAME. Functions that verbs.h defines inline are called
 * directly.
 */
struct verbs_library {
    struct ibv_device **(*get_device_list)(int *count);
    void (*free_device_list)(struct ibv_device **list);
    const char *(*get_device_name)(struct ibv_device *device);
    struct ibv_context *(*open_device)(struct ibv_device *device);
    int (*close_device)(struct ibv_context *context);
    int (*query_device)(struct ibv_context *context, struct ibv_device_attr *attr);
    int (*query_port)(struct ibv_context *context, uint8_t number, struct ibv_port_attr *attr);

    /* These three may be NULL. */
    int (*get_async_event)(struct ibv_context *context, struct ibv_async_event *event);
    void (*ack_async_event)(struct ibv_async_event *event);
    const char *(*wc_status_str)(enum ibv_wc_status status);

    /*
     * The name of the first function below that the library lacks, or NULL. Only sniffers and connections
     * need these functions.
     */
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

/* Each member NAME is librdmacm's exported function rdma_NAME. */
struct verbs_cm_library {
    struct rdma_event_channel *(*create_event_channel)(void);
    void (*destroy_event_channel)(struct rdma_event_channel *channel);
    int (*get_cm_event)(struct rdma_event_channel *channel, struct rdma_cm_event **event);
    int (*ack_cm_event)(struct rdma_cm_event *event);
    int (*create_id)(struct rdma_event_channel *channel, struct rdma_cm_id **id, void *context,
                     enum rdma_port_space space);
    int (*destroy_id)(struct rdma_cm_id *id);
    int (*resolve_addr)(struct rdma_cm_id *id, struct sockaddr *source, struct sockaddr *destination,
                        int timeout_ms);
    int (*resolve_route)(struct rdma_cm_id *id, int timeout_ms);
    int (*create_qp)(struct rdma_cm_id *id, struct ibv_pd *pd, struct ibv_qp_init_attr *attr);
    void (*destroy_qp)(struct rdma_cm_id *id);
    int (*connect)(struct rdma_cm_id *id, struct rdma_conn_param *parameters);
    int (*disconnect)(struct rdma_cm_id *id);
};

/* If either function fails, dlerror gives the reason. */
bool verbs_library_load(struct verbs_library *library);
bool verbs_cm_library_load(struct verbs_cm_library *library);

/*
 * Returns the errno of a verbs call that failed with `result`. Most calls return the errno, but some return
 * -1 and set errno.
 */
int verbs_errno(int result);

/* Fills in the state, MTU and other attributes of port number port->number. Returns 0 or an errno. */
int verbs_query_port(const struct verbs_library *library, struct ibv_context *context,
                     struct rdm1_port *port);

#endif
