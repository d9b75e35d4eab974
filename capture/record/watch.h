/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects changes of an RDMA port with few queries, because on rxe and siw each query can add a line to the
 * kernel's log.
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
    /* An rtnetlink socket or -1. A RoCE port's MTU follows its interface's MTU without a device event. */
    int links;
    unsigned netdev; /* the index of the port's network interface; 0 if it is unknown */
    bool listed;     /* the device is in sysfs; a software device appears and disappears without an event */
    gint64 pause, next_query; /* monotonic microseconds */
};

/* `port` may be NULL. `handle` is the port's device if that is already open, and otherwise NULL. */
void watch_open(struct watch *watch, const struct rdm1_port *port, struct verbs_handle *handle);

void watch_fds(const struct watch *watch, struct pollfd fds[WATCH_FDS]);

/*
 * Call this at each tick, and when a descriptor is readable. It queries the port if an event or a poll is
 * due, or if `last` is set. Returns the changes, such as "mtu 1024 -> 4096", or NULL.
 */
char *watch_check(struct watch *watch, bool last);

void watch_close(struct watch *watch);

#endif
