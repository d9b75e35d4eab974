/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times and deadlines, in nanoseconds of the monotonic clock. */
#ifndef RDM1_LINK_DEADLINE_H
#define RDM1_LINK_DEADLINE_H

#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define MILLISECOND_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)
#define DEADLINE_NEVER INT64_MAX

static inline int64_t clock_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static inline int64_t deadline_in(int ms)
{
    return clock_now() + ms * MILLISECOND_NS;
}

static inline int64_t deadline_first(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Returns the milliseconds until the deadline, rounded up so that a wait of this length reaches it. */
static inline int deadline_left_ms(int64_t deadline)
{
    int64_t left = deadline - clock_now();

    return left <= 0 ? 0 : (int)deadline_first((left - 1) / MILLISECOND_NS + 1, INT_MAX);
}

/* Sleeps until the deadline. Returns false as soon as *cancel_fd is readable; `cancel_fd` may be NULL. */
static inline bool deadline_sleep(const int *cancel_fd, int64_t deadline)
{
    struct pollfd cancel = {cancel_fd ? *cancel_fd : -1, POLLIN, 0};

    do
        poll(&cancel, 1, deadline_left_ms(deadline));
    while (!cancel.revents && clock_now() < deadline);
    return !cancel.revents;
}

#endif
