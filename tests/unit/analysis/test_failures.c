/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

static void release(void *failures)
{
    rdm1_failures_clear(failures);
}

static struct rdm1_failures *no_failures(void)
{
    return scratch_keep(scratch_new(struct rdm1_failures), release);
}

/* Adds a failure that lasts from `from` to `to` seconds. Its frame number is `from`. */
static struct rdm1_finding *fail_at(struct rdm1_failures *failures, enum rdm1_rule_id rule,
                                    struct rdm1_connection *c, uint32_t from, uint32_t to)
{
    struct rdm1_finding draft = {rule, .connection = c, .frame = from, .ns = from * RDM1_SECOND,
                                 .until_ns = to * RDM1_SECOND};
    struct rdm1_finding *finding = scratch_keep(rdm1_finding_new(&draft, NULL), rdm1_finding_unref);

    rdm1_failures_add(failures, finding);
    return finding;
}

/*
 * Returns the frame of the failure that explains a wait, or 0. `down` is when the connection closed, or 0 if
 * it is still open.
 */
static uint32_t during(const struct rdm1_failures *failures, const struct rdm1_connection *c, int64_t down,
                       int64_t from, int64_t to)
{
    const struct rdm1_finding *found = rdm1_failures_during(
        failures, c, down ? down * RDM1_SECOND : RDM1_NEVER, from * RDM1_SECOND, to * RDM1_SECOND);

    return found ? found->frame : 0;
}

CASE(a_failure_explains_a_wait_only_if_it_lasts_for_most_of_it)
{
    struct rdm1_failures *failures = no_failures();
    struct rdm1_connection *c = fake_connection(RDM1_ROCE);

    fail_at(failures, RULE_RECEIVER_NOT_READY, c, 10, 20);
    fail_at(failures, RULE_RETRIES_EXHAUSTED, c, 100, 115);
    assert_int_equal(during(failures, c, 0, 9, 21), 10);
    assert_int_equal(during(failures, c, 0, 18, 40), 0);
    assert_int_equal(during(failures, c, 115, 99, 200), 100);
    assert_int_equal(during(failures, c, 115, 30, 115), 0);
}

CASE(a_withdrawn_failure_explains_nothing)
{
    struct rdm1_failures *failures = no_failures();
    struct rdm1_connection *c = fake_connection(RDM1_ROCE);

    fail_at(failures, RULE_RETRIES_EXHAUSTED, c, 10, 25)->state = RDM1_FINDING_WITHDRAWN;
    assert_int_equal(during(failures, c, 0, 10, 25), 0);
}

CASE(of_another_connection_only_a_failure_to_connect_the_same_hosts_again_counts)
{
    struct rdm1_failures *failures = no_failures();
    struct rdm1_connection *c = fake_connection(RDM1_ROCE), *stranger = fake_connection(RDM1_ROCE);

    stranger->ends.end[0].address[3] = 9;
    fail_at(failures, RULE_RDMA_REFUSED, fake_connection(RDM1_ROCE), 10, 10);
    fail_at(failures, RULE_CONNECTION_REJECTED, stranger, 11, 11);
    fail_at(failures, RULE_CONNECTION_REJECTED, fake_connection(RDM1_ROCE), 12, 12);
    assert_int_equal(during(failures, c, 5, 0, 99), 12);
    assert_int_equal(during(failures, c, 0, 0, 99), 0);
    assert_int_equal(during(failures, c, 13, 0, 99), 0);
}

CASE(a_long_run_of_one_failure_does_not_crowd_out_the_one_before)
{
    struct rdm1_failures *failures = no_failures();
    struct rdm1_connection *c = fake_connection(RDM1_ROCE);

    fail_at(failures, RULE_RDMA_REFUSED, c, 1, 1);
    for (uint32_t time = 2; time < 10 * RDM1_RECENT_FAILURES; time++)
        fail_at(failures, RULE_CONNECTION_REJECTED, fake_connection(RDM1_ROCE), time, time);
    assert_int_equal(during(failures, c, 1, 0, 999), 1);
    assert_int_equal(during(failures, fake_connection(RDM1_ROCE), 100, 100, 110), 2);
}
