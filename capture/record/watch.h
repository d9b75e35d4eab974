/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Noticing that an RDMA port has changed, while asking it rarely: on rxe and siw, each query can put a line
 * into the kernel's log.
 */
#ifndef RDM1_RECORD_WATCH_H
#define RDM1_RECORD_WATCH_H

#include <glib.h>
#include <poll.h>

#include "verbs/handle.h"

enum {
    WATCH_FDS = 2,
};

struct watch {
    struct rdm1_port port;
    struct verbs_handle *handle; /* NULL when there is no port to watch */
    bool own_handle;
    /* An rtnetlink socket or -1. A RoCE port's MTU follows its interface's, with no event of the device. */
    int links;
    unsigned netdev;          /* the index of that interface; 0 when it is not known */
    bool listed;              /* the device is in sysfs; a software device comes and goes with no event */
    gint64 pause, next_query; /* monotonic microseconds */
};

/* `port` may be NULL. `handle` is its device if that is open already, and otherwise NULL. */
void watch_open(struct watch *watch, const struct rdm1_port *port, struct verbs_handle *handle);

void watch_fds(const struct watch *watch, struct pollfd fds[WATCH_FDS]);

/*
 * For each tick, and when a descriptor is readable. Queries the port if there is cause, or if `last` is set.
 * Returns what differs, such as "mtu 1024 -> 4096", or NULL.
 */
char *watch_check(struct watch *watch, bool last);

void watch_close(struct watch *watch);

#endif
