/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static struct peers *granting(enum rdm1_transport transport, uint32_t grant)
{
    struct peers *p = connected(transport);

    call(p, 100);
    send_message(p, SERVER, with_grant(grant, REPLY(100)));
    return p;
}

CASE_ON(RELIABLE, a_connection_has_one_credit_until_its_first_reply)
{
    struct peers *p = connected(transport);

    call(p, 1);

    uint32_t frame = call(p, 2);
    reply(p, 1);
    assert_only(RULE_CREDIT_OVERRUN, frame, CLIENT);
}

CASE_ON(RELIABLE, the_last_credit_is_a_note_but_not_for_the_first_call)
{
    struct peers *p = granting(transport, 2);

    call(p, 1);
    assert_count(RULE_CREDIT_STARVED, 0);
    call(p, 2);
    pause_ms(7);
    reply(p, 1, .credit = 2);
    assert_count(RULE_CREDIT_STARVED, 1);
    assert_ms(totals()->requesters[connection(0)->client].starved_ns, 7);
    assert_healthy();
}

CASE_ON(RELIABLE, a_lowered_grant_may_cross_calls_already_sent)
{
    struct peers *p = granting(transport, 4);

    call(p, 1);
    reply(p, 1, .credit = 1);
    for (uint32_t xid = 2; xid <= 4; xid++)
        call(p, xid);

    uint32_t frame = call(p, 5);
    reply(p, 2);
    assert_only(RULE_CREDIT_OVERRUN, frame, CLIENT);
}

CASE_ON(RELIABLE, the_largest_grant_does_not_wrap)
{
    struct peers *p = granting(transport, UINT32_MAX);

    call(p, 1);
    exchange(p, 2);
    assert_healthy();
}

CASE_ON(EVERY_TRANSPORT, a_grant_of_0_is_one_finding_and_counts_as_1)
{
    exchange(granting(transport, 0), 1);
    assert_string_equal(blame_anywhere(), "zero_grant:server");
    assert_int_equal(totals()->requesters[connection(0)->client].min_grant, 0);
}

CASE_ON(RELIABLE, a_repeated_call_takes_a_credit)
{
    struct peers *p = granting(transport, 2);

    call(p, 1);
    call(p, 1);
    call(p, 2);
    reply(p, 1);
    assert_string_equal(blame_anywhere(), "duplicate_xid:client, credit_overrun:client");
}

CASE_ON(RELIABLE, the_first_reply_gives_back_the_credit_of_each_copy)
{
    struct peers *p = granting(transport, 2);

    call(p, 1);
    call(p, 1);
    reply(p, 1, .credit = 2);
    call(p, 2);
    exchange(p, 3);
    assert_string_equal(blame_anywhere(), "duplicate_xid:client");
}

CASE(over_udp_no_call_overruns)
{
    struct peers *p = granting(RDM1_UDP, 1);

    call(p, 1);
    exchange(p, 2);
    assert_healthy();
}

CASE_ON(RELIABLE, after_a_lost_reply_calls_within_the_grants_seen_are_judged)
{
    struct peers *p = granted(transport);

    call(p, 1);
    UNSEEN(reply(p, 1));
    for (uint32_t xid = 2; xid < 100; xid++)
        exchange(p, xid);
    assert_int_equal(report()->coverage.calls, 100);
    assert_int_equal(report()->coverage.fully_judged, 99);
}

CASE_ON(RELIABLE, calls_that_take_the_last_credit_are_one_note)
{
    struct peers *p = connected(transport);

    for (uint32_t xid = 1; xid <= 11; xid++) {
        call(p, xid);
        pause_ms(10);
        reply(p, xid, .credit = 1);
    }
    assert_count(RULE_CREDIT_STARVED, 1);
    assert_says(RULE_CREDIT_STARVED,
                "10 calls took the last credit, with grants as low as 1; no credit was left for 100 ms");
}
