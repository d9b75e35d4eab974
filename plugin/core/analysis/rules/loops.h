/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * NFS that goes round in circles: the client repeats the same work because of the server's answers. The
 * replies are quick, and the time is lost between the exchanges.
 */
#ifndef RDM1_RULES_LOOPS_H
#define RDM1_RULES_LOOPS_H

#include "core/analysis/judge.h"

enum {
    /* Of each kind, on one link. */
    RDM1_MAX_LOOPS = 32,
    /* Files whose WRITEs are followed up to their COMMIT at a time. */
    RDM1_UNCOMMITTED_FILES = 8,
};

struct rdm1_loops {
    GPtrArray *candidates; /* work that has been refused, and may be tried again; NULL until there is any */
    uint64_t successes;    /* of the link's calls */
    struct rdm1_uncommitted {
        uint64_t handle, verifier;
        uint64_t from, to; /* the bytes that were written */
    } files[RDM1_UNCOMMITTED_FILES];
    uint32_t misses;
};

/* The event is this reply to judge->call. */
void rdm1_loops_check(struct rdm1_loops *loops, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply);
/* The link has ended. */
void rdm1_loops_finish(struct rdm1_loops *loops, struct rdm1_judge *judge);
void rdm1_loops_clear(struct rdm1_loops *loops);

#endif
