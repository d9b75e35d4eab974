/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

#include "core/transport/send.h"

static struct peers *of_another_service(enum rdm1_transport transport)
{
    struct peers *p = peers_new(transport);

    p->service = p->end[SERVER].port = 4420;
    p->end[CLIENT].private_data = p->end[SERVER].private_data = TEXT("other");
    return set_up(p);
}

CASE(a_clean_call_reply_or_long_call_is_rpc)
{
    assert_true(rdm1_send_is_rpc(whole(CALL(1))) && rdm1_send_is_rpc(whole(REPLY(1))));
    assert_true(rdm1_send_is_rpc(whole(CALL(1, .proc = RDMA_NOMSG, .reads = read_entry(0, 7, 100)))));
}

CASE(a_send_that_other_protocols_could_make_by_chance_is_not_rpc)
{
    assert_false(rdm1_send_is_rpc(whole(zeros(100))));
    assert_false(rdm1_send_is_rpc(whole(CALL(1, .proc = RDMA_NOMSG))));
    assert_false(rdm1_send_is_rpc(whole(err_chunk(1))));
}

CASE_ON(NATIVE, a_send_of_several_packets_is_one_message_on_its_last)
{
    struct peers *p = granted(transport);
    uint32_t frame = send_message(p, CLIENT, CALL(1, .rpc = filled(getattr3(), 2501)));

    assert_only(RULE_UNALIGNED_PAYLOAD, frame, CLIENT);
    assert_says(RULE_UNALIGNED_PAYLOAD, "2501 bytes");
    assert_int_equal(xid_of_frame(analysed(), p->first_frame), 1);
}

CASE_ON(NATIVE, the_parts_of_a_send_around_a_hole_are_not_joined)
{
    struct peers *p = granted(transport);

    call(p, 1, .rpc = filled(getattr3(), 2501));
    lose_frames(p->first_frame + 1, 1);
    reply(p, 1);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(NATIVE, rdma_that_is_not_rpc_is_no_connection)
{
    struct peers *p = of_another_service(transport);

    send_message(p, CLIENT, file_data(64));
    rdma_write(p, 7, 0, file_data(64));
    disconnect(p, CLIENT);
    assert_int_equal(report()->connection_count, 0);
    assert_healthy();
}

CASE_ON(NATIVE, from_the_first_rpc_message_on_every_send_is_checked)
{
    struct peers *p = of_another_service(transport);

    exchange(p, 1);

    uint32_t frame = call(p, 2, .version = 9);
    assert_only(RULE_BAD_VERSION, frame, CLIENT);
}

CASE_ON(NATIVE, each_ends_private_data_is_observed_and_kept)
{
    struct peers *p = peers_new(transport);

    p->end[CLIENT].private_data = private_data(2048, 8192, true);
    set_up(p);

    const struct rdm1_connection *c = connection(0);
    assert_int_equal(analysed()->private_data_count, 2);
    assert_int_equal(c->set_up.announced[c->client].receive_size, 8192);
    assert_int_equal(c->set_up.announced[!c->client].receive_size, 4096);
}

CASE_ON(NATIVE, a_send_over_the_limit_is_checked_by_its_start)
{
    uint32_t frame = call(granted(transport), 1, .rpc = filled(getattr3(), 2 * RDM1_MAX_SEND_KEPT));

    assert_only(RULE_INLINE_TOO_LARGE, frame, CLIENT);
    assert_says(RULE_INLINE_TOO_LARGE, "2097180 bytes");
}
