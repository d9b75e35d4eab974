/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

#include "core/transport/fabric.h"

static struct peers *joined_late(enum rdm1_transport transport)
{
    struct peers *p = peers_new(transport);

    UNSEEN(set_up(p));
    return p;
}

static struct peers *on_the_same_queue_pairs(const struct peers *old)
{
    struct peers *p = peers_new(old->transport);

    p->end[CLIENT].port = old->end[CLIENT].port;
    p->end[SERVER].port = old->end[SERVER].port;
    pause_ms(2000);
    return p;
}

CASE_ON(QUEUE_PAIRS, without_set_up_acknowledgements_pair_the_queue_pairs)
{
    struct peers *a = joined_late(transport), *b = joined_late(transport);

    call(a, 1);
    call(b, 1);
    reply(b, 1);
    reply(a, 1);
    assert_int_equal(report()->connection_count, 2);
    assert_int_equal(connection(0)->ends.end[!connection(0)->client].port, a->end[SERVER].port);
    assert_int_equal(connection(0)->ends.end[connection(0)->client].port, a->end[CLIENT].port);
    assert_int_equal(report()->slow_count, 2);
}

CASE_ON(QUEUE_PAIRS, without_acknowledgements_a_reply_pairs_the_queue_pairs)
{
    struct peers *p = joined_late(transport);

    p->silent = true;
    exchange(p, 1);
    assert_int_equal(report()->connection_count, 1);
    assert_int_equal(report()->slow_count, 1);
}

CASE_ON(QUEUE_PAIRS, a_finding_from_before_the_pairing_names_the_whole_connection)
{
    struct peers *p = joined_late(transport);

    p->silent = true;
    call(p, 1);
    send_message(p, SERVER, with_grant(0, REPLY(7)));
    reply(p, 8);
    send_message(p, SERVER, with_grant(0, REPLY(9)));
    idle_ms(500);
    p->silent = false;
    exchange(p, 2);
    assert_int_equal(report()->connection_count, 1);
    assert_int_equal(rdm1_connection_resolve(finding(RULE_ZERO_GRANT)->connection, NULL)->id,
                     connection(0)->id);
    assert_whose(RULE_ZERO_GRANT, SERVER);
    assert_lacks(json_of(report()), "\"connection\":2");
}

CASE_ON(QUEUE_PAIRS, queue_pairs_that_are_used_again_carry_a_new_connection)
{
    struct peers *p = connected(transport);

    call(p, 1);
    exchange(set_up(on_the_same_queue_pairs(p)), 2);
    assert_int_equal(report()->connection_count, 2);
    assert_healthy();
}

CASE_ON(QUEUE_PAIRS, reused_queue_pairs_are_a_new_connection_though_the_request_was_lost)
{
    struct peers *p = on_the_same_queue_pairs(granted(transport));

    UNSEEN(request_connection(p));
    accept_connection(p);
    exchange(p, 2);
    assert_int_equal(report()->connection_count, 2);
    assert_int_equal(report()->messages, 4);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, reused_queue_pairs_are_a_new_connection_though_the_set_up_was_lost)
{
    struct peers *p = on_the_same_queue_pairs(granted(transport));

    UNSEEN(set_up(p));
    exchange(p, 2);
    assert_int_equal(report()->connection_count, 2);
    assert_int_equal(report()->messages, 4);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, the_last_connections_late_disconnect_does_not_close_the_next)
{
    struct peers *old = granted(transport), *p = set_up(on_the_same_queue_pairs(old));

    call(p, 2);
    disconnect(old, CLIENT);
    reply(p, 2);
    assert_int_equal(rdm1_totals_of(connection(1))->close_reason, RDM1_OPEN);
    assert_healthy();
}

CASE_ON(QUEUE_PAIRS, a_lost_first_call_is_a_hole_since_set_up_gives_the_start)
{
    struct peers *p = connected(transport);

    UNSEEN(exchange(p, 1));
    call(p, 2);
    call(p, 3);
    reply(p, 2);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(NATIVE, the_user_may_turn_native_transports_off)
{
    granted(transport);
    options.transport.native = false;
    assert_int_equal(report()->connection_count, 0);
}

CASE_ON(QUEUE_PAIRS, the_req_belongs_to_a_connection_that_only_its_first_call_shows_to_be_rpc)
{
    struct peers *p = peers_new(transport);

    p->service = 4420;
    p->end[CLIENT].private_data = p->end[SERVER].private_data = NO_BYTES;
    exchange(set_up(p), 1);
    assert_int_equal(connection_of_frame(run_finish(run_start(true)), 1), 1);
}
