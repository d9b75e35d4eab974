/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "watch.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/socket.h>
#include <unistd.h>

#include "metadata.h"
#include "verbs/sysfs.h"

enum {
    /*
     * The kernel announces a change of an interface before the RDMA driver has applied it, so query again
     * after this delay.
     */
    AFTER_EVENT_US = 50000,
    /*
     * The port is also polled, for changes that raise no event. The pause doubles from the first of these
     * values to the second.
     */
    FIRST_PAUSE_US = G_USEC_PER_SEC,
    LONGEST_PAUSE_US = 60 * G_USEC_PER_SEC,
};

static int subscribe_to_links(void)
{
    const struct sockaddr_nl links = {.nl_family = AF_NETLINK, .nl_groups = RTMGRP_LINK};
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);

    if (fd < 0 || bind(fd, (const struct sockaddr *)&links, sizeof links) == 0)
        return fd;
    close(fd);
    return -1;
}

static void schedule(struct watch *watch, gint64 pause)
{
    watch->pause = pause;
    watch->next_query = g_get_monotonic_time() + pause;
    watch->netdev = if_nametoindex(watch->port.netdev);
}

void watch_open(struct watch *watch, const struct rdm1_port *port, struct verbs_handle *handle)
{
    *watch = (struct watch){.links = -1};
    if (!port)
        return;
    watch->port = *port;
    watch->handle = handle ? handle : verbs_handle_new(port);
    watch->own_handle = !handle;
    watch->links = subscribe_to_links();
    watch->listed = verbs_sysfs_has_device(port->device);
    schedule(watch, FIRST_PAUSE_US);
}

void watch_fds(const struct watch *watch, struct pollfd fds[WATCH_FDS])
{
    fds[0] = (struct pollfd){watch->handle ? verbs_handle_fd(watch->handle) : -1, POLLIN, 0};
    fds[1] = (struct pollfd){watch->links, POLLIN, 0};
}

static bool take_link_events(const struct watch *watch)
{
    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
    } event = {0};
    bool ours = false;

    /* Each netlink message is one datagram, and only its start is read. ENOBUFS means that some were lost. */
    for (ssize_t size; (size = recv(watch->links, &event, sizeof event, 0)) >= 0 || errno == ENOBUFS;)
        ours |= size < 0 || !watch->netdev || (unsigned)event.link.ifi_index == watch->netdev;
    return ours;
}

static bool take_events(struct watch *watch)
{
    const bool of_device = verbs_handle_take_events(watch->handle), of_link = take_link_events(watch);
    const bool was_listed = watch->listed;

    watch->listed = verbs_sysfs_has_device(watch->port.device);
    return of_device || of_link || watch->listed != was_listed;
}

char *watch_check(struct watch *watch, bool last)
{
    if (!watch->handle)
        return NULL;

    const bool event = take_events(watch);
    if (!event && !last && g_get_monotonic_time() < watch->next_query)
        return NULL;

    const struct rdm1_port before = watch->port;
    /*
     * Soft-RoCE copies the port's MTU, and then waits for the RTNL lock to read the speed. So a query that
     * overtakes the driver gives the old MTU, but returns only when the change is complete.
     */
    if (event)
        verbs_handle_refresh(watch->handle, &watch->port);
    verbs_handle_refresh(watch->handle, &watch->port);
    schedule(watch, event ? AFTER_EVENT_US : CLAMP(2 * watch->pause, FIRST_PAUSE_US, LONGEST_PAUSE_US));
    return metadata_differences(&before, &watch->port);
}

void watch_close(struct watch *watch)
{
    if (watch->own_handle)
        verbs_handle_free(watch->handle);
    if (watch->links >= 0)
        close(watch->links);
}
