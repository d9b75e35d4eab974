/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static struct peers *with_unacknowledged_call(enum rdm1_transport transport)
{
    struct peers *p = granted(transport);

    options.analysis.stall_ms = 0;
    p->silent = true;
    call(p, 1);
    return p;
}

static void resend_early(struct peers *p)
{
    for (int ms = 2; ms <= 128; ms *= 2) {
        pause_ms(ms);
        resend(p, CLIENT, ALL);
    }
}

CASE_ON(QUEUE_PAIRS, retransmissions_long_before_the_ack_timeout_use_up_no_retry)
{
    struct peers *p = with_unacknowledged_call(transport);

    resend_early(p);
    disconnect(p, CLIENT);
    idle_ms(5000);
    assert_count(RULE_RETRIES_EXHAUSTED, 0);
}

CASE_ON(QUEUE_PAIRS, timeouts_after_early_retransmissions_use_up_the_retries)
{
    struct peers *p = with_unacknowledged_call(transport);

    resend_early(p);
    for (int n = 0; n < 6; n++) {
        pause_ms(2200);
        resend(p, CLIENT, ALL);
    }
    idle_ms(5000);
    assert_string_equal(blame_anywhere(), "retries_exhausted:server");
}

CASE_ON(QUEUE_PAIRS, a_retransmission_that_the_capture_lost_still_counts)
{
    for (int lost = 0; lost < 6; lost++) {
        start_afresh();

        struct peers *p = with_unacknowledged_call(transport);
        for (int n = 0; n < 6; n++) {
            pause_ms(2200);
            capture.drops_packets = n == lost;
            resend(p, CLIENT, ALL);
        }
        capture.drops_packets = false;
        idle_ms(10000);
        assert_string_equal(blame_anywhere(), "retries_exhausted:server");
    }
}

CASE_ON(QUEUE_PAIRS, an_ack_that_advances_clears_the_count)
{
    struct peers *p = with_unacknowledged_call(transport);

    for (uint32_t n = 0; n < 9; n++) {
        pause_ms(2200);
        resend(p, CLIENT, ALL);
        if (n == 4) {
            acknowledge(p, SERVER);
            call(p, 2);
        }
    }
    idle_ms(2300);
    assert_count(RULE_RETRIES_EXHAUSTED, 0);
}
