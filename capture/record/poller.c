/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "poller.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    MAX_BACKLOG = 256 << 20,
};

static void on_packet(void *context, const uint8_t *bytes, uint32_t length)
{
    struct poller *poller = context;

    if (!poller->mirrored)
        poller->mirrored = true;
    if (!poller->filter.bf_insns || filter_accepts(&poller->filter, bytes, length))
        backlog_put(poller->backlog, bytes, MIN(length, poller->snaplen), length);
}

static void *keep_polling(void *context)
{
    struct poller *poller = context;
    struct pollfd fds[] = {{verbs_sniffer_fd(poller->sniffer), POLLIN, 0}, {poller->wake, POLLIN, 0}};

    for (bool last = false; !last && !poller->failed;) {
        last = poller->stopping;

        const int count = verbs_sniffer_read(poller->sniffer, on_packet, poller);
        if (count < 0)
            poller->failed = true;
        else if (count == 0 && !last)
            poll(fds, G_N_ELEMENTS(fds), -1);
    }
    return NULL;
}

static void start(struct poller *poller)
{
    sigset_t all, before;

    eventfd_read(poller->wake, &(eventfd_t){0});
    poller->stopping = false;
    backlog_lift_limit(poller->backlog, false);
    /* The new thread blocks every signal, because a signal must interrupt the main thread's poll or write. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    poller->thread = g_thread_new("poller", keep_polling, poller);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool poller_open(struct poller *poller, GError **error)
{
    poller->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    poller->backlog = poller->wake < 0 ? NULL : backlog_new(MAX_BACKLOG / BACKLOG_CHUNK);
    if (!poller->backlog) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "eventfd: %s", g_strerror(errno));
        return false;
    }
    start(poller);
    return true;
}

void poller_stop(struct poller *poller)
{
    if (!poller->thread)
        return;
    poller->stopping = true;
    backlog_lift_limit(poller->backlog, true);
    eventfd_write(poller->wake, 1);
    g_thread_join(g_steal_pointer(&poller->thread));
}

void poller_catch_up(struct poller *poller)
{
    if (!poller->thread)
        return;
    poller_stop(poller);
    start(poller);
}

bool poller_finish(struct poller *poller, GError **error)
{
    poller_stop(poller);
    return verbs_sniffer_drain(poller->sniffer, on_packet, poller, error);
}

void poller_close(struct poller *poller)
{
    poller_stop(poller);
    verbs_sniffer_close(poller->sniffer);
    backlog_free(poller->backlog);
    pcap_freecode(&poller->filter);
    if (poller->wake >= 0)
        close(poller->wake);
}
