/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static struct peers *announcing(enum rdm1_transport transport, struct bytes client, struct bytes server)
{
    struct peers *p = peers_new(transport);

    p->end[CLIENT].private_data = client;
    p->end[SERVER].private_data = server;
    exchange(set_up(p), 100);
    return p;
}

/* The sizes include the transport header. Returns the call's frame. */
static uint32_t exchange_of(struct peers *p, uint32_t xid, uint32_t call_size, uint32_t reply_size)
{
    uint32_t frame = send_message(p, CLIENT, filled(CALL(xid), call_size));

    send_message(p, SERVER, filled(REPLY(xid), reply_size));
    return frame;
}

static uint32_t invalidate(struct peers *p, uint32_t handle)
{
    call(p, 1, .reply = chunk(7, 100));
    return send_with_invalidate(p, REPLY(1, .reply = chunk(7, 0)), handle);
}

CASE_ON(NATIVE, the_threshold_is_the_lesser_of_send_and_receive_size)
{
    struct peers *p = announcing(transport, private_data(8192, 8192, false), private_data(4096, 2048, false));

    exchange_of(p, 1, 2048, 4096);
    assert_healthy();

    uint32_t frame = exchange_of(p, 2, 2052, 100);
    assert_only(RULE_INLINE_TOO_LARGE, frame, CLIENT);
}

CASE_ON(TCP | UDP, on_rdm1_only_the_user_gives_a_threshold_and_the_prefix_does_not_count)
{
    struct peers *p = granted(transport);
    uint32_t frame = exchange_of(p, 1, 1204, 1200);

    assert_healthy();
    options.analysis.inline_threshold = 1200;
    assert_only(RULE_INLINE_TOO_LARGE, frame, CLIENT);
}

CASE_ON(NATIVE, without_private_data_over_1024_bytes_is_one_finding_for_each_direction)
{
    struct peers *p = announcing(transport, NO_BYTES, NO_BYTES);

    exchange_of(p, 1, 1024, 1024);
    assert_healthy();
    exchange_of(p, 2, 1028, 1028);
    exchange_of(p, 3, 1028, 1028);
    assert_string_equal(blame_anywhere(), "over_default_threshold:client, over_default_threshold:server");
}

CASE_ON(NATIVE, one_end_without_private_data_is_enough)
{
    uint32_t frame =
        exchange_of(announcing(transport, private_data(4096, 4096, false), NO_BYTES), 1, 1028, 100);

    assert_only(RULE_OVER_DEFAULT_THRESHOLD, frame, CLIENT);
}

CASE_ON(NATIVE, the_users_threshold_replaces_the_default)
{
    exchange_of(announcing(transport, NO_BYTES, NO_BYTES), 1, 2000, 2000);
    options.analysis.inline_threshold = 2048;
    assert_healthy();
}

CASE_ON(NATIVE, no_default_threshold_when_the_set_up_was_lost)
{
    struct peers *p = NULL;

    UNSEEN(p = announcing(transport, NO_BYTES, NO_BYTES));
    exchange_of(p, 1, 2000, 2000);
    assert_quiet();
    assert_true(is_off(RULE_INLINE_TOO_LARGE, RDM1_LATE_START));
}

CASE_ON(NATIVE, no_default_threshold_when_the_set_up_was_cut)
{
    struct peers *p = peers_new(transport);

    CUT_AT(transport == RDM1_IWARP ? TCP_PAYLOAD_AT + 22 : 140, set_up(p));
    exchange_of(p, 1, 2000, 2000);
    assert_quiet();
    assert_contains(limits(), "cut_packets");
}

CASE_ON(NATIVE, a_reply_may_invalidate_though_only_the_requesters_r_is_set)
{
    invalidate(announcing(transport, private_data(4096, 4096, true), private_data(4096, 4096, false)), 7);
    assert_healthy();
}

CASE_ON(NATIVE, a_reply_may_not_invalidate_when_the_requesters_r_is_clear)
{
    uint32_t frame =
        invalidate(announcing(transport, private_data(4096, 4096, false), private_data(4096, 4096, true)), 7);

    assert_only(RULE_BAD_INVALIDATE, frame, SERVER);
}

CASE_ON(NATIVE, a_reply_may_not_invalidate_when_the_requester_had_no_private_data)
{
    uint32_t frame = invalidate(announcing(transport, NO_BYTES, private_data(4096, 4096, true)), 7);

    assert_only(RULE_BAD_INVALIDATE, frame, SERVER);
}

CASE_ON(NATIVE, a_reply_may_not_invalidate_another_calls_handle)
{
    struct peers *p = granted(transport);

    call(p, 2, .reply = chunk(8, 100));

    uint32_t frame = invalidate(p, 8);
    assert_only(RULE_BAD_INVALIDATE, frame, SERVER);
    assert_says(RULE_BAD_INVALIDATE, "0x00000008");
}

CASE_ON(NATIVE, r_is_not_judged_without_the_set_up)
{
    struct peers *p = NULL;

    UNSEEN(p = announcing(transport, NO_BYTES, NO_BYTES));
    invalidate(p, 7);
    assert_quiet();
    assert_true(is_off(RULE_BAD_INVALIDATE, RDM1_LATE_START));
}

CASE_ON(NATIVE, the_handle_is_not_judged_without_the_call)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1, .reply = chunk(7, 100)));
    send_with_invalidate(p, REPLY(1, .reply = chunk(7, 0)), 7);
    exchange(p, 2);
    assert_quiet();
}

CASE_ON(NATIVE, the_handle_is_not_judged_when_it_was_cut_from_the_call)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1, .reply = chunk(7, 100));

    cut_frame(frame, packet_at(frame)->length - getattr3().size - 24);
    send_with_invalidate(p, REPLY(1, .reply = chunk(7, 0)), 7);
    assert_quiet();
    assert_string_equal(limits(), "cut_packets");
}
