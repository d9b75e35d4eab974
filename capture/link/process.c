/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core/base/printable.h"

static int event = -1;
static atomic_bool requested;

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *line = rdm1_printable(text);
    fprintf(stderr, "rdm1link: %s\n", line);
}

void stop_request(void)
{
    int saved = errno;

    requested = true;
    eventfd_write(event, 1);
    errno = saved;
}

static void on_signal(int number)
{
    static atomic_int count;

    (void)number;
    /* The third signal ends the process, since a write to a pipe that nobody reads would block for ever. */
    if (++count >= 3)
        _exit(EXIT_FAILURE);
    stop_request();
}

bool stop_prepare(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};

    event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (event < 0) {
        say("eventfd: %s", g_strerror(errno));
        return false;
    }
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* With these signals ignored, the write that fails returns an error, which can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return true;
}

bool stop_requested(void)
{
    return requested;
}

const int *stop_fd(void)
{
    return &event;
}
