/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects NFS retry loops: the client keeps repeating a request because of the server's replies. The replies
 * are quick, and the time is lost between the exchanges.
 */
#ifndef RDM1_RULES_LOOPS_H
#define RDM1_RULES_LOOPS_H

#include "core/analysis/judge.h"

enum {
    /* The most loops of each kind that are tracked on one link. */
    RDM1_MAX_LOOPS = 32,
    /* How many files with unstable WRITEs are tracked at a time, until their COMMIT. */
    RDM1_UNCOMMITTED_FILES = 8,
};

struct rdm1_loops {
    GPtrArray *candidates; /* requests that were refused and may be retried; NULL before the first */
    uint64_t successes;    /* the number of the link's calls that succeeded */
    struct rdm1_uncommitted {
        uint64_t handle, verifier;
        uint64_t from, to; /* the byte range that was written */
    } files[RDM1_UNCOMMITTED_FILES];
    uint32_t misses;
};

/* Updates the loops with `reply`, the reply to judge->call. */
void rdm1_loops_check(struct rdm1_loops *loops, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply);
/* Closes the loops that are still going on at the end of the link. */
void rdm1_loops_finish(struct rdm1_loops *loops, struct rdm1_judge *judge);
void rdm1_loops_clear(struct rdm1_loops *loops);

#endif
