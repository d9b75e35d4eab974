/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects I/O patterns that slow a link down: synchronous WRITEs, and large files in small READs or WRITEs.
 */
#ifndef RDM1_RULES_IO_PATTERN_H
#define RDM1_RULES_IO_PATTERN_H

#include "core/analysis/judge.h"

enum {
    /* How many files are tracked at a time, for READ and for WRITE each. */
    RDM1_TRACKED_FILES = 4
};

/* The sizes of a link's READs, or of its WRITEs. */
struct rdm1_io_sizes {
    uint64_t stated_limit; /* the largest size that the server says it allows, or 0 */
    uint32_t largest;
    uint64_t count; /* the length of the longest run of sequential operations on one file */
    struct rdm1_sequential_run {
        uint64_t handle, end, count;
    } files[RDM1_TRACKED_FILES];
    uint32_t misses;
    struct rdm1_finding first; /* a draft of the finding; it holds a reference to its connection */
};

struct rdm1_io_pattern {
    double waited_ns, sync_waited_ns;
    uint64_t sync_writes, sync_bytes;
    struct rdm1_finding first_sync; /* a draft of the finding; it holds a reference to its connection */
    struct rdm1_io_sizes sizes[2];  /* [0] for READs, [1] for WRITEs */
};

/* Counts the exchange of judge->call, whose reply is `reply`. The exchange's times must be final. */
void rdm1_io_pattern_add(struct rdm1_io_pattern *io, const struct rdm1_judge *judge,
                         const struct rdm1_nfs_reply *reply);
/* Raises the findings, at the end of the link. */
void rdm1_io_pattern_finish(struct rdm1_io_pattern *io, struct rdm1_judge *judge);
void rdm1_io_pattern_clear(struct rdm1_io_pattern *io);

#endif
