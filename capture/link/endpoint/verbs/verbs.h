/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The endpoint for real RDMA: RPC-over-RDMA on a queue pair, through capture/verbs/connection.h. */
#ifndef RDM1_LINK_ENDPOINT_VERBS_VERBS_H
#define RDM1_LINK_ENDPOINT_VERBS_VERBS_H

#include "link/endpoint/endpoint.h"

enum {
    /*
     * The inline threshold that the private data announces, for both directions. It is Linux's default too.
     */
    VERBS_INLINE_SIZE = 4096,
    /* Each call in flight takes 20 KiB of locked memory. */
    VERBS_MAX_WINDOW = 1024,
};

extern const struct endpoint_ops verbs_endpoint;

#endif
