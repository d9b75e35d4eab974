/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A link is all the connections from one client host to one server host. This is what listeners know of it.
 */
#ifndef RDM1_ANALYSIS_LINK_H
#define RDM1_ANALYSIS_LINK_H

#include "core/event/connection.h"

enum rdm1_end {
    RDM1_CLIENT,
    RDM1_SERVER
};

/* The round trip between the tap and each end. With taps whose clocks differ, one of the two may be negative.
 */
struct rdm1_path {
    int64_t least_ns[2]; /* by enum rdm1_end: the least wait for an acknowledgement, or RDM1_NEVER */
    bool known[2]; /* some wait held neither a queue nor a delay; else the least is only an upper bound */
};

struct rdm1_link {
    struct rdm1_ends hosts; /* by enum rdm1_end */
    uint64_t serial;        /* from 1. Hosts that the analysis has forgotten get a new one. */
    struct rdm1_path path;
    uint32_t rate_mbps; /* of the port on which it was recorded, or 0 */
};

/* What can be going on during a period of a link. Periods of one kind may overlap. */
enum rdm1_period {
    RDM1_PERIOD_CALL,         /* one call waits for its reply */
    RDM1_PERIOD_SLOTTED_CALL, /* one that holds a slot of an NFSv4.1 session */
    RDM1_PERIOD_UNSEEN_CALL,  /* one may be waiting, out of the tap's sight */
    RDM1_PERIOD_ROUND_TRIP,   /* one has not yet waited as long as the path needs */
    RDM1_PERIOD_UNKNOWN_PATH, /* one has not yet waited as long as the path needs at most */
    RDM1_PERIOD_RECOVERY,
    RDM1_PERIOD_PAUSED,
    RDM1_PERIOD_TRANSFER,
    RDM1_PERIODS
};

/* What limits the number of calls that may wait at once. */
enum rdm1_window {
    RDM1_WINDOW_CREDITS,
    RDM1_WINDOW_SLOTS,
    RDM1_WINDOWS
};

static inline bool rdm1_path_is_known(const struct rdm1_path *path)
{
    return path->known[RDM1_CLIENT] && path->known[RDM1_SERVER];
}

/* From the tap to that end and back; 0 unless it is known. */
static inline int64_t rdm1_path_to(const struct rdm1_path *path, enum rdm1_end end)
{
    return path->known[end] ? path->least_ns[end] : 0;
}

/* The path's own round trip, as far as it is known. */
static inline int64_t rdm1_path_round_trip(const struct rdm1_path *path)
{
    return MAX(rdm1_path_to(path, RDM1_CLIENT) + rdm1_path_to(path, RDM1_SERVER), 0);
}

#endif
