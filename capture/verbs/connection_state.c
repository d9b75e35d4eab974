/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "connection_state.h"

#include <errno.h>
#include <poll.h>
#include <sys/resource.h>

enum verbs_result verbs_fail(struct verbs_connection *c, enum verbs_result result, const char *name, int code)
{
    c->failure = (struct verbs_failure){result, name, code};
    return result;
}

enum verbs_result verbs_fail_to_lock(struct verbs_connection *c, const char *call, int number)
{
    struct rlimit limit;
    /* The kernel returns EPERM if RLIMIT_MEMLOCK is 0, and ENOMEM if a higher limit is exceeded. */
    bool limited = (number == ENOMEM || number == EPERM) && getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
                   limit.rlim_cur != RLIM_INFINITY;

    return verbs_fail(c, limited ? VERBS_LOCKED_MEMORY_LIMIT : VERBS_CALL_FAILED, call, number);
}

enum verbs_result verbs_await(struct verbs_connection *c, const int *fds, size_t count, int64_t deadline)
{
    struct pollfd all[4] = {{c->request.cancel_fd, POLLIN, 0}};

    for (size_t i = 0; i < count; i++)
        all[i + 1] = (struct pollfd){fds[i], POLLIN, 0};
    for (;;) {
        int64_t left = deadline - g_get_monotonic_time();

        if (left <= 0)
            return verbs_fail(c, VERBS_TIMED_OUT, NULL, 0);

        int ready = ppoll(all, count + 1,
                          &(struct timespec){left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * 1000}, NULL);
        if (ready > 0)
            return all[0].revents ? verbs_fail(c, VERBS_CANCELLED, NULL, 0) : VERBS_DONE;
        if (ready < 0 && errno != EINTR)
            return verbs_fail(c, VERBS_CALL_FAILED, "poll", errno);
    }
}

const struct verbs_connection_info *verbs_connection_info(const struct verbs_connection *c)
{
    return &c->info;
}

struct verbs_failure verbs_connection_failure(const struct verbs_connection *c)
{
    return c->failure;
}
