/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The thread that moves packets from an adapter's ring into a backlog. A packet that finds no receive posted
 * is lost uncounted, so nothing that can stall, such as writing the file, runs in this thread.
 */
#ifndef RDM1_RECORD_POLLER_H
#define RDM1_RECORD_POLLER_H

#include <stdatomic.h>

#include "backlog.h"
#include "filter.h"
#include "verbs/sniffer.h"

/*
 * The owner sets the first three members, and sets `wake` to -1. While the thread runs, only the thread uses
 * them.
 */
struct poller {
    struct verbs_sniffer *sniffer;
    struct bpf_program filter; /* no filter if it has no instructions */
    uint32_t snaplen;

    struct backlog *backlog;
    atomic_bool mirrored; /* a packet has arrived, whether or not the filter accepted it */
    atomic_bool failed;   /* the sniffer has failed; verbs_sniffer_check gives the error */

    GThread *thread;
    int wake; /* an eventfd */
    atomic_bool stopping;
};

/* Starts the thread. Capabilities are per thread, so drop them before this call. */
bool poller_open(struct poller *poller, GError **error);
/* Returns once every packet that is now in the ring has been moved to the backlog. */
void poller_catch_up(struct poller *poller);
/* Like poller_catch_up, and also ends the thread. */
void poller_stop(struct poller *poller);
/*
 * Ends the thread and the sniffer flow, and moves the last packets to the backlog. Returns false if the
 * sniffer has failed.
 */
bool poller_finish(struct poller *poller, GError **error);
/* Also frees the sniffer and the filter, whether or not the poller was opened. */
void poller_close(struct poller *poller);

#endif
