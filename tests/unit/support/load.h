/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A simulated load: a client with some calls in flight, a path with a delay and a rate, and a server with
 * threads. */
#ifndef RDM1_TESTS_LOAD_H
#define RDM1_TESTS_LOAD_H

#include "run.h"

/* A member that is 0 means no limit, or no delay. */
struct load {
    int tap; /* CLIENT or SERVER: the end at which the capture is taken, ahead of the path's queue */
    uint32_t calls, depth; /* the total, and how many the application wants in flight */
    uint32_t size;         /* of each READ or WRITE */
    bool writes;
    uint32_t grant, slots;
    int64_t round_trip_us, think_us, server_us;
    uint32_t mbps, threads;
};

/* Sets up a connection, and runs the load on it after one small exchange. */
void run_load(enum rdm1_transport transport, struct load load);

#endif
