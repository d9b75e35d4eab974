/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Remembers one side's latest RDMA Read requests, since only the request gives the source of a response's
 * data.
 */
#ifndef RDM1_TRANSPORT_READS_H
#define RDM1_TRANSPORT_READS_H

#include "core/event/event.h"

enum {
    /* Adapters allow up to 255 outstanding RDMA Reads. */
    RDM1_MAX_READS = 256
};

struct rdm1_reads {
    GQueue requests;
    /* The ends of the last missing ranges that could hold a request, and a response. */
    int64_t requests_missing, responses_missing;
};

void rdm1_reads_add(struct rdm1_reads *reads, const struct rdm1_event *event);
/* Fills in the source handle and offset of a Read response. Returns false if its request is not known. */
bool rdm1_reads_place(struct rdm1_reads *reads, struct rdm1_event *response);
void rdm1_reads_clear(struct rdm1_reads *reads);

#endif
