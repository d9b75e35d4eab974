/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static uint32_t rejected(struct peers *p, uint32_t reason)
{
    request_connection(p);
    return reject_connection(p, SERVER, reason);
}

static struct peers *to_another_service(enum rdm1_transport transport)
{
    struct peers *p = peers_new(transport);

    p->service = p->end[SERVER].port = 4420;
    p->end[CLIENT].private_data = p->end[SERVER].private_data = NO_BYTES;
    return p;
}

static struct peers *asking(struct peers *p, int times)
{
    for (int n = 0; n < times; n++) {
        pause_ms(2000);
        request_connection(p);
    }
    return p;
}

CASE_ON(NATIVE, no_listener_is_the_rejecters_finding_and_a_connection_too)
{
    uint32_t frame = rejected(peers_new(transport), NO_LISTENER);

    assert_only(RULE_CONNECTION_REJECTED, frame, SERVER);
    assert_says(RULE_CONNECTION_REJECTED, "no listener");
    assert_int_equal(report()->connection_count, 1);
    assert_int_equal(totals()->close_reason, RDM1_CLOSED_REJECTED);
    assert_int_equal(peer_of(connection(0), totals()->closed_by), SERVER);
}

CASE_ON(NATIVE, the_program_that_listens_may_reject)
{
    uint32_t frame = rejected(peers_new(transport), CONSUMER_REJECT);

    assert_only(RULE_CONNECTION_REJECTED, frame, SERVER);
    assert_says(RULE_CONNECTION_REJECTED, "the listening program");
}

CASE_ON(QUEUE_PAIRS, a_stale_connection_is_rejected_and_the_next_made)
{
    uint32_t frame = rejected(peers_new(transport), STALE_CONNECTION);

    granted(transport);
    assert_only(RULE_CONNECTION_REJECTED, frame, SERVER);
    assert_says(RULE_CONNECTION_REJECTED, "stale connection");
    assert_int_equal(report()->connection_count, 2);
}

CASE_ON(NATIVE, another_services_rejections_raise_nothing)
{
    rejected(to_another_service(transport), NO_LISTENER);
    rejected(to_another_service(transport), CONSUMER_REJECT);
    assert_quiet();
    assert_int_equal(report()->connection_count, 0);
}

CASE_ON(NATIVE, private_data_asks_for_rpc_on_any_port)
{
    struct peers *p = to_another_service(transport);

    p->end[CLIENT].private_data = private_data(1024, 1024, false);
    rejected(p, CONSUMER_REJECT);
    assert_string_equal(blame_anywhere(), "connection_rejected:server");
}

CASE_ON(NATIVE, the_port_asks_for_rpc_without_private_data)
{
    struct peers *p = peers_new(transport);

    p->end[CLIENT].private_data = p->end[SERVER].private_data = NO_BYTES;
    rejected(p, CONSUMER_REJECT);
    assert_string_equal(blame_anywhere(), "connection_rejected:server");
}

CASE_ON(NATIVE, a_rejection_from_an_early_tap_is_still_one)
{
    rejected(peers_new(transport), NO_LISTENER);
    skew_clock(SERVER, -RDM1_MILLISECOND);
    assert_string_equal(blame_anywhere(), "connection_rejected:server");
    assert_int_equal(report()->connection_count, 1);
}

CASE_ON(NATIVE, requests_without_an_answer_say_how_often_and_how_long)
{
    asking(peers_new(transport), 4);
    assert_only(RULE_CONNECTION_UNANSWERED, 1, SERVER);
    assert_says(RULE_CONNECTION_UNANSWERED, "4 times in 6.0 s");
    assert_int_equal(report()->connection_count, 1);
}

CASE_ON(QUEUE_PAIRS, the_clients_own_timeout_is_no_rejection)
{
    reject_connection(asking(peers_new(transport), 4), CLIENT, TIMED_OUT);
    assert_only(RULE_CONNECTION_UNANSWERED, 1, SERVER);
}

CASE_ON(NATIVE, a_request_is_not_unanswered_if_a_repeat_is_answered)
{
    accept_connection(asking(peers_new(transport), 4));
    idle_ms(5000);
    assert_quiet();
}

CASE_ON(NATIVE, a_mirrors_copies_of_one_request_raise_nothing)
{
    asking(peers_new(transport), 1);
    idle_ms(5000);
    copy_every_frame();
    copy_every_frame();
    assert_quiet();
}

CASE_ON(NATIVE, another_services_unanswered_requests_raise_nothing)
{
    asking(to_another_service(transport), 4);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, a_path_mtu_above_the_ports_gives_both_sizes)
{
    struct peers *p = peers_new(transport);

    p->mtu = 4096;
    exchange(set_up(p), 1);
    capture.description = "verbs/1 device=rxe0 mtu=1024";
    assert_only(RULE_MTU_MISMATCH, 1, CLIENT);
    assert_says(RULE_MTU_MISMATCH, "path MTU of 4096");
    assert_says(RULE_MTU_MISMATCH, "active MTU of 1024");
}

CASE_ON(QUEUE_PAIRS, a_path_mtu_that_fits_or_an_unknown_port_raises_nothing)
{
    static const char *const descriptions[] = {"verbs/1 device=rxe0 mtu=1024", "verbs/1 device=rxe0 mtu=4096",
                                               "eth0", NULL};

    granted(transport);
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        capture.description = descriptions[i];
        assert_healthy();
    }
}

CASE_ON(QUEUE_PAIRS, private_data_that_the_snap_length_cuts_lists_the_checks_that_need_it)
{
    struct peers *p = peers_new(transport);

    CUT_AT(160, set_up(p));
    exchange(p, 1);
    assert_string_equal(limits(), "cut_packets");
    assert_true(is_off(RULE_INLINE_TOO_LARGE, RDM1_CUT_PACKETS));
    assert_true(is_off(RULE_BAD_INVALIDATE, RDM1_CUT_PACKETS));
}
