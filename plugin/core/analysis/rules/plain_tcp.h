/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Detects NFS on plain TCP, as when a mount has fallen back from RDMA. */
#ifndef RDM1_RULES_PLAIN_TCP_H
#define RDM1_RULES_PLAIN_TCP_H

#include "core/analysis/judge.h"

enum {
    /* The most pairs of hosts that are tracked. */
    RDM1_MAX_PLAIN_TCP = 4096
};

/* A TCP segment that belongs to no RPC-over-RDMA connection. */
struct rdm1_plain_segment {
    const struct rdm1_ends *ends; /* source and destination */
    struct rdm1_span payload;
    uint32_t frame;
    int64_t ns;
};

/* Counts the NFS call whose record starts the segment, and any that follow it in the segment. */
void rdm1_plain_tcp_segment(struct rdm1_capture_state *capture, const struct rdm1_plain_segment *segment);
/* Adds `calls` to the non-NULL RPC-over-RDMA calls between `hosts`, of which the client is the first. */
void rdm1_plain_tcp_count_rdma(struct rdm1_capture_state *capture, const struct rdm1_ends *hosts,
                               uint64_t calls);
void rdm1_plain_tcp_finish(struct rdm1_capture_state *capture);

#endif
