/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The listeners' view of a link. A link is all the connections from one client host to one server host. */
#ifndef RDM1_ANALYSIS_LINK_H
#define RDM1_ANALYSIS_LINK_H

#include "core/event/connection.h"

enum rdm1_end {
    RDM1_CLIENT,
    RDM1_SERVER
};

/*
 * The round-trip time between the tap and each end. If two taps' clocks differ, one of the times may be
 * negative.
 */
struct rdm1_path {
    int64_t least_ns[2]; /* by enum rdm1_end: the shortest wait for an ACK, or RDM1_NEVER */
    /* Some wait had no queueing or delayed ACK in it; otherwise least_ns is only an upper bound. */
    bool known[2];
};

struct rdm1_link {
    struct rdm1_ends hosts; /* by enum rdm1_end */
    uint64_t serial;        /* counted from 1; hosts that the analysis has forgotten get a new number */
    struct rdm1_path path;
    uint32_t rate_mbps; /* the rate of the recorded port, or 0 */
};

/* The kinds of period in a link's time. Periods of one kind may overlap. */
enum rdm1_period {
    RDM1_PERIOD_CALL,         /* one call waits for its reply */
    RDM1_PERIOD_SLOTTED_CALL, /* one call waits, and holds a slot of an NFSv4.1 session */
    RDM1_PERIOD_UNSEEN_CALL,  /* a call may be waiting, but the capture cannot show it */
    RDM1_PERIOD_ROUND_TRIP,   /* a call has waited for less than the path's round trip */
    RDM1_PERIOD_UNKNOWN_PATH, /* a call has waited for less than the upper bound of an unknown round trip */
    RDM1_PERIOD_RECOVERY,
    RDM1_PERIOD_PAUSED,
    RDM1_PERIOD_TRANSFER,
    RDM1_PERIODS
};

/* The limits on the number of calls in flight. */
enum rdm1_window {
    RDM1_WINDOW_CREDITS,
    RDM1_WINDOW_SLOTS,
    RDM1_WINDOWS
};

static inline bool rdm1_path_is_known(const struct rdm1_path *path)
{
    return path->known[RDM1_CLIENT] && path->known[RDM1_SERVER];
}

/* The round trip from the tap to one end, or 0 if it is not known. */
static inline int64_t rdm1_path_to(const struct rdm1_path *path, enum rdm1_end end)
{
    return path->known[end] ? path->least_ns[end] : 0;
}

/* The round trip between the two ends, counting only the parts that are known. */
static inline int64_t rdm1_path_round_trip(const struct rdm1_path *path)
{
    return MAX(rdm1_path_to(path, RDM1_CLIENT) + rdm1_path_to(path, RDM1_SERVER), 0);
}

#endif
