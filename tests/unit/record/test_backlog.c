/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The queue between an adapter's polling thread and the file. */
#include "unit/support/unit.h"

#include <poll.h>

#include "record/backlog.h"

enum {
    SIZE = BACKLOG_CHUNK / 4, /* three packets fit in a chunk, with their headers */
    PACKETS = 300,
    MAX_CHUNKS = 2,
};

struct taken {
    uint32_t count;
    uint64_t settled; /* the latest result of backlog_settled */
};

static gint put_count;

static void *put_all(void *backlog)
{
    static uint8_t bytes[SIZE];

    for (uint32_t number = 0; number < PACKETS; number++) {
        bytes[SIZE - 1] = (uint8_t)number;
        backlog_put(backlog, bytes, SIZE, SIZE + number);
        g_atomic_int_set(&put_count, (gint)number + 1);
    }
    return NULL;
}

static bool take(struct backlog *backlog, struct taken *taken)
{
    struct rdm1_captured packet;

    if (!backlog_take(backlog, &packet))
        return false;
    assert_int_equal(packet.bytes.captured, SIZE);
    assert_int_equal(packet.bytes.length, SIZE + taken->count);
    assert_int_equal(packet.bytes.bytes[SIZE - 1], (uint8_t)taken->count);
    assert_true((uint64_t)packet.ns >= taken->settled);
    taken->count++;
    return true;
}

static GThread *start_putting(struct backlog *backlog)
{
    g_atomic_int_set(&put_count, 0);

    GThread *thread = g_thread_new("put", put_all, backlog);
    while (g_atomic_int_get(&put_count) < 3 * MAX_CHUNKS)
        g_thread_yield();
    return thread;
}

CASE(at_the_limit_the_sender_waits_and_nothing_is_lost)
{
    struct backlog *backlog = backlog_new(MAX_CHUNKS);
    GThread *thread = start_putting(backlog);
    struct taken taken = {0};

    assert_int_equal(poll(&(struct pollfd){backlog_fd(backlog), POLLIN, 0}, 1, 0), 1);
    while (taken.count < PACKETS) {
        /* Two packets may remain in the chunk that is being read. */
        assert_in_range(g_atomic_int_get(&put_count), 0, taken.count + 3 * MAX_CHUNKS + 2);
        taken.settled = backlog_settled(backlog);
        take(backlog, &taken);
    }
    g_thread_join(thread);
    backlog_free(backlog);
}

CASE(lifting_the_limit_frees_a_sender_that_waits)
{
    struct backlog *backlog = backlog_new(MAX_CHUNKS);
    GThread *thread = start_putting(backlog);
    struct taken taken = {0};

    backlog_lift_limit(backlog, true);
    g_thread_join(thread);
    taken.settled = backlog_settled(backlog);
    while (take(backlog, &taken))
        continue;
    assert_int_equal(taken.count, PACKETS);
    assert_true(backlog_settled(backlog) > taken.settled);
    backlog_free(backlog);
}
