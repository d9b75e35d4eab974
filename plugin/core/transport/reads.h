/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One side's latest RDMA Reads. Only the request says where the data of a response comes from. */
#ifndef RDM1_TRANSPORT_READS_H
#define RDM1_TRANSPORT_READS_H

#include "core/event/event.h"

enum {
    /* Devices allow up to 255 at once. */
    RDM1_MAX_READS = 256
};

struct rdm1_reads {
    GQueue requests;
    /* The ends of the last ranges that the capture lacks, which could hold a request and a response. */
    int64_t requests_missing, responses_missing;
};

void rdm1_reads_add(struct rdm1_reads *reads, const struct rdm1_event *event);
/* Fills in the response's access. Returns false when its request is not known. */
bool rdm1_reads_place(struct rdm1_reads *reads, struct rdm1_event *response);
void rdm1_reads_clear(struct rdm1_reads *reads);

#endif
