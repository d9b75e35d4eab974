/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The thread that empties an adapter's ring into a backlog. A packet that finds no receive is lost without a
 * count, so nothing that can stall, such as writing the file, runs on this thread.
 */
#ifndef RDM1_RECORD_POLLER_H
#define RDM1_RECORD_POLLER_H

#include <stdatomic.h>

#include "backlog.h"
#include "filter.h"
#include "verbs/sniffer.h"

/* The owner sets the first three members, and `wake` to -1. Only the thread uses them while it runs. */
struct poller {
    struct verbs_sniffer *sniffer;
    struct bpf_program filter; /* none if it has no instructions */
    uint32_t snaplen;

    struct backlog *backlog;
    atomic_bool mirrored; /* a packet has come, whether or not the filter took it */
    atomic_bool failed;   /* the sniffer has failed; verbs_sniffer_check says why */

    GThread *thread;
    int wake; /* an eventfd */
    atomic_bool stopping;
};

/* Starts the thread. Capabilities belong to each thread, so give them up before this. */
bool poller_open(struct poller *poller, GError **error);
/* Returns once every packet that is in the ring now is in the backlog. */
void poller_catch_up(struct poller *poller);
/* As poller_catch_up, and ends the thread. */
void poller_stop(struct poller *poller);
/* Stops, ends the mirroring, and moves the last packets to the backlog. False if the sniffer has failed. */
bool poller_finish(struct poller *poller, GError **error);
/* Also frees the sniffer and the filter, whether or not the poller was opened. */
void poller_close(struct poller *poller);

#endif
