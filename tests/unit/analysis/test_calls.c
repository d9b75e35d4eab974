/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

#include "core/analysis/calls.h"

static struct peers *granted_without_end(void)
{
    struct peers *p = connected(RDM1_TCP);

    call(p, UINT32_MAX);
    reply(p, UINT32_MAX, .credit = UINT32_MAX);
    return p;
}

static void make_calls(struct peers *p, uint32_t n)
{
    p->corking = true;
    for (uint32_t i = 0; i < 16; i++)
        call(p, 16 * n + i);
    uncork(p, CLIENT);
    acknowledge(p, SERVER);
}

static void offer_much(struct peers *p, uint32_t n)
{
    call(p, n, .reply = chunk_of(repeated(segment(n, 4), 4096)));
}

static void lose_every_other_reply(struct peers *p, uint32_t n)
{
    call(p, n, .writes = chunk(n, 100), .rpc = read3(100));
    capture.drops_packets = n % 2;
    reply(p, n, .writes = chunk(n, 0), .rpc = read3_reply(0));
    capture.drops_packets = false;
}

/* Asserts that after `settle` steps, `more` further steps take no more memory. Returns the report. */
static const struct rdm1_report *assert_flat_memory(struct peers *p, uint32_t settle, uint32_t more,
                                                    void (*step)(struct peers *, uint32_t))
{
    struct run *run = run_start(false);

    run_steps(run, p, 0, settle, step);

    size_t before = heap_in_use();
    run_steps(run, p, settle, settle + more, step);
    assert_in_range(heap_in_use(), 0, before + (256 << 10));
    return run_finish(run)->report;
}

CASE(calls_beyond_the_limit_are_forgotten_and_it_says_so)
{
    const struct rdm1_report *r =
        assert_flat_memory(granted_without_end(), RDM1_MAX_CALLS / 16 + 10, 1000, make_calls);

    assert_int_equal(r->counts[RULE_LIMIT_REACHED], 1);
    assert_true(r->coverage.limits[RDM1_OVER_LIMIT].calls >= r->coverage.calls - 1 - RDM1_MAX_CALLS);
}

CASE(chunk_lists_beyond_the_limit_are_forgotten)
{
    const struct rdm1_report *r =
        assert_flat_memory(granted_without_end(), RDM1_MAX_OFFER_BYTES / (4096 * 16) + 10, 100, offer_much);

    assert_int_equal(r->counts[RULE_LIMIT_REACHED], 1);
}

CASE_ON(EVERY_TRANSPORT, calls_whose_replies_the_capture_loses_do_not_pile_up)
{
    const struct rdm1_report *r =
        assert_flat_memory(granted(transport), 4 * RDM1_MAX_PRESUMED_ANSWERED, 8000, lose_every_other_reply);

    assert_int_equal(r->findings->len - r->listed[RULE_CAPTURE_GAP][0] - r->listed[RULE_SKIPPED_BYTES][0], 0);
}

CASE_ON(RELIABLE, a_reply_that_was_presumed_lost_still_finds_its_call)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    call(p, 2);
    UNSEEN(reply(p, 2));
    for (uint32_t xid = 3; xid < 2 * RDM1_CALLS_TO_PRESUME_REPLY; xid++)
        exchange(p, xid);
    reply(p, 1);
    assert_quiet();
    assert_int_equal(slowest()->call_frame, frame);
}
