/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tests the limits on a whole capture. Past a limit, the engine raises a finding and its memory stops
 * growing.
 */
#include "unit/support/verdict.h"

#include "core/transport/flow.h"
#include "core/transport/sockets.h"

enum {
    /* The growth that still counts as none: a hash table may double once more. */
    FLAT = 512 << 10
};

/* Returns how much the heap grows over `more` steps, after `settle` steps. */
static size_t growth(struct run *run, enum rdm1_transport transport, uint32_t settle, uint32_t more,
                     void (*step)(struct peers *, uint32_t))
{
    struct peers *p = peers_new(transport);

    run_steps(run, p, 0, settle, step);

    size_t before = heap_in_use();
    run_steps(run, p, settle, settle + more, step);
    return MAX(heap_in_use(), before) - before;
}

static void open_one(struct peers *like, uint32_t n G_GNUC_UNUSED)
{
    granted(like->transport);
}

static void open_and_close(struct peers *like, uint32_t n G_GNUC_UNUSED)
{
    disconnect(granted(like->transport), CLIENT);
}

static void send_other_traffic(struct peers *like, uint32_t n G_GNUC_UNUSED)
{
    send_message(peers_new(like->transport), CLIENT, file_data(64));
}

static void leave_a_frame_unfinished(struct peers *like G_GNUC_UNUSED, uint32_t n G_GNUC_UNUSED)
{
    struct peers *p = granted(RDM1_TCP);

    p->mss = 60000;
    send_bytes(p, CLIENT, first(framed(CALL(1, .rpc = filled(getattr3(), 2 << 20))), 1 << 20));
}

CASE_ON(RELIABLE, closed_connections_take_no_memory)
{
    struct run *run = run_start(false);

    assert_in_range(growth(run, transport, 1500, 3000, open_and_close), 0, FLAT);
    assert_int_equal(run_finish(run)->report->connection_count, 4500);
    assert_int_equal(run->report->counts[RULE_LIMIT_REACHED], 0);
}

CASE_ON(TCP | UDP | ROCE, open_connections_beyond_the_limit_are_forgotten)
{
    struct run *run = run_start(false);

    assert_in_range(growth(run, transport, RDM1_MAX_CONNECTIONS + 500, 3000, open_one), 0, FLAT);
    assert_int_equal(run_finish(run)->report->counts[RULE_LIMIT_REACHED], 1);
    assert_int_not_equal(run->report->coverage.limits[RDM1_OVER_LIMIT].first_frame, 0);
}

CASE_ON(TCP | ROCE, other_traffic_takes_bounded_memory_and_says_nothing)
{
    struct run *run = run_start(false);

    assert_in_range(growth(run, transport, RDM1_MAX_OTHER_SOCKETS + 500, 5000, send_other_traffic), 0, FLAT);
    assert_int_equal(run_finish(run)->report->findings->len, 0);
}

CASE(held_bytes_beyond_the_limit_are_not_kept)
{
    struct run *run = run_start(false);

    assert_in_range(growth(run, RDM1_TCP, (RDM1_MAX_HELD_BYTES >> 20) + 2, 20, leave_a_frame_unfinished), 0,
                    2 << 20);
    assert_int_equal(run_finish(run)->report->counts[RULE_LIMIT_REACHED], 1);
}
