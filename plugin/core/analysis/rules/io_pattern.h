/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ways of reading and writing that hold a link back: synchronous WRITEs, and large files in small pieces. */
#ifndef RDM1_RULES_IO_PATTERN_H
#define RDM1_RULES_IO_PATTERN_H

#include "core/analysis/judge.h"

enum {
    /* Files whose pieces are followed at a time, for READ and for WRITE. */
    RDM1_FOLLOWED_FILES = 4
};

/* READs, or WRITEs. */
struct rdm1_pieces {
    uint64_t stated_limit; /* the server's, or 0 */
    uint32_t largest;
    uint64_t
        count; /* of those that went on where an earlier one of their file had ended, in the longest run */
    struct rdm1_followed_file {
        uint64_t handle, end, count;
    } files[RDM1_FOLLOWED_FILES];
    uint32_t misses;
    struct rdm1_finding first; /* a draft, with a reference to its connection */
};

struct rdm1_io_pattern {
    double waited_ns, sync_waited_ns;
    uint64_t sync_writes, sync_bytes;
    struct rdm1_finding first_sync; /* a draft, with a reference to its connection */
    struct rdm1_pieces pieces[2];   /* of READs, and of WRITEs */
};

/* The event is this reply to judge->call, whose times are final. */
void rdm1_io_pattern_add(struct rdm1_io_pattern *io, const struct rdm1_judge *judge,
                         const struct rdm1_nfs_reply *reply);
/* The link has ended. */
void rdm1_io_pattern_finish(struct rdm1_io_pattern *io, struct rdm1_judge *judge);
void rdm1_io_pattern_clear(struct rdm1_io_pattern *io);

#endif
