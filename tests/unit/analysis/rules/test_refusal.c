/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/* From now on nothing is acknowledged. */
static struct peers *about_to_fail(struct peers *p)
{
    p->silent = true;
    return p;
}

static uint32_t refuse_send(struct peers *p, int side, uint32_t error)
{
    return p->transport == RDM1_IWARP ? terminate(p, side, error) : nak(p, side, INVALID_REQUEST_NAK);
}

static uint32_t refuse_access(struct peers *p)
{
    return p->transport == RDM1_IWARP ? terminate(p, CLIENT, INVALID_STAG) : nak(p, CLIENT, ACCESS_NAK);
}

static struct peers *offering(enum rdm1_transport transport)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, 100), .reply = chunk(8, 100), .rpc = write3(100));
    return p;
}

CASE_ON(NATIVE, a_send_above_the_receive_size_is_its_senders_fault)
{
    struct peers *p = about_to_fail(granted(transport));

    send_message(p, CLIENT, filled(CALL(1), 5000));
    p->end[SERVER].received += rdm1_has_queue_pairs(transport) ? 4 : 0;

    uint32_t frame = refuse_send(p, SERVER, TOO_LONG_FOR_BUFFER);
    assert_int_equal(finding(RULE_RDMA_REFUSED)->frame, frame);
    assert_whose(RULE_RDMA_REFUSED, CLIENT);
    assert_says(RULE_RDMA_REFUSED, "Send of 5000 bytes");
    assert_says(RULE_RDMA_REFUSED, "above the receive size of 4096");
}

CASE_ON(NATIVE, a_send_of_any_size_is_its_senders_fault_when_no_size_is_known)
{
    struct peers *p = peers_new(transport);

    p->end[CLIENT].private_data = p->end[SERVER].private_data = NO_BYTES;
    call(about_to_fail(set_up(p)), 1);

    uint32_t frame = refuse_send(p, SERVER, TOO_LONG_FOR_BUFFER);
    assert_only(RULE_RDMA_REFUSED, frame, CLIENT);
}

CASE_ON(NATIVE, a_send_within_the_grant_and_the_size_is_the_refusers)
{
    struct peers *p = about_to_fail(granted(transport));

    call(p, 1);

    uint32_t frame = refuse_send(p, SERVER, NO_BUFFER);
    assert_only(RULE_RDMA_REFUSED, frame, SERVER);
    assert_says(RULE_RDMA_REFUSED, "NFSv3 GETATTR call");
    assert_says(RULE_RDMA_REFUSED, transport == RDM1_IWARP ? "no receive buffer" : "invalid request");
    assert_int_equal(totals()->close_reason, RDM1_CLOSED_REFUSED);
    assert_int_equal(xid_of_frame(analysed(), frame), 1);
}

CASE_ON(NATIVE, a_send_beyond_the_grant_is_its_senders)
{
    struct peers *p = connected(transport);

    call(p, 1);
    call(about_to_fail(p), 2);
    refuse_send(p, SERVER, NO_BUFFER);
    assert_whose(RULE_RDMA_REFUSED, CLIENT);
}

CASE_ON(NATIVE, a_write_inside_a_segment_on_offer_is_the_refusers)
{
    struct peers *p = about_to_fail(offering(transport));

    rdma_write(p, 8, 4, file_data(50));

    uint32_t frame = refuse_access(p);
    assert_only(RULE_RDMA_REFUSED, frame, CLIENT);
    assert_says(RULE_RDMA_REFUSED, "RDMA Write of 50 bytes");
    assert_says(RULE_RDMA_REFUSED, "NFSv3 WRITE call");
}

CASE_ON(NATIVE, a_read_inside_a_segment_on_offer_is_the_refusers)
{
    struct peers *p = about_to_fail(offering(transport));

    read_request(p, 7, 0, 100);

    uint32_t frame = refuse_access(p);
    assert_only(RULE_RDMA_REFUSED, frame, CLIENT);
    assert_says(RULE_RDMA_REFUSED, "RDMA Read of 100 bytes");
}

CASE_ON(NATIVE, a_write_to_a_handle_already_invalidated_is_its_senders)
{
    struct peers *p = offering(transport);

    send_with_invalidate(p, REPLY(1, .reply = chunk(8, 0)), 8);
    rdma_write(about_to_fail(p), 8, 0, file_data(50));
    refuse_access(p);
    assert_whose(RULE_RDMA_REFUSED, SERVER);
    assert_says(RULE_RDMA_REFUSED, "invalidated handle 0x00000008");
}

CASE_ON(QUEUE_PAIRS, a_refusal_that_is_repeated_is_one_finding)
{
    struct peers *p = about_to_fail(granted(transport));

    call(p, 1);
    for (int n = 0; n < 3; n++, pause_ms(100))
        nak(p, SERVER, INVALID_REQUEST_NAK);
    assert_count(RULE_RDMA_REFUSED, 1);
}

CASE_ON(NATIVE, a_refusal_on_a_connection_of_another_service_raises_nothing)
{
    struct peers *p = peers_new(transport);

    p->service = p->end[SERVER].port = 4420;
    p->end[CLIENT].private_data = p->end[SERVER].private_data = NO_BYTES;
    send_message(about_to_fail(set_up(p)), CLIENT, file_data(64));
    refuse_send(p, SERVER, NO_BUFFER);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, a_nak_may_come_before_the_last_packets_of_the_send_that_it_is_for)
{
    struct peers *p = about_to_fail(granted(transport));
    uint32_t last = send_message(p, CLIENT, filled(CALL(1), 6000));

    p->end[SERVER].received += 4;
    swap_frames(last, nak(p, SERVER, INVALID_REQUEST_NAK));
    assert_says(RULE_RDMA_REFUSED, "Send of 6000 bytes");
    assert_whose(RULE_RDMA_REFUSED, CLIENT);
}

CASE_ON(NATIVE, a_send_that_the_capture_lacks_was_most_likely_too_long)
{
    struct peers *p = about_to_fail(granted(transport));

    UNSEEN(call(p, 1));
    refuse_send(p, SERVER, TOO_LONG_FOR_BUFFER);
    assert_string_equal(blame_anywhere(), "rdma_refused:client");
    assert_says(RULE_RDMA_REFUSED, "does not show what was refused");
}

CASE(an_adapter_that_fails_by_itself_is_its_own_ends_fault)
{
    terminate(granted(RDM1_IWARP), SERVER, 0);
    assert_string_equal(blame_anywhere(), "rdma_refused:server");
}

CASE_ON(NATIVE, a_write_that_the_capture_lacks_was_most_likely_for_a_cancelled_call)
{
    struct peers *p = about_to_fail(offering(transport));

    UNSEEN(rdma_write(p, 8, 0, file_data(50)));
    refuse_access(p);
    assert_string_equal(blame_anywhere(), "rdma_refused:client");
}

CASE_ON(QUEUE_PAIRS, an_operational_error_is_the_refusers_and_no_missing_receive)
{
    struct peers *p = about_to_fail(granted(transport));

    call(p, 1);

    uint32_t frame = nak(p, SERVER, OPERATIONAL_NAK);
    assert_only(RULE_RDMA_REFUSED, frame, SERVER);
    assert_says(RULE_RDMA_REFUSED, "the refusing end's own adapter");
    assert_lacks(finding(RULE_RDMA_REFUSED)->text, "no receive");
}

CASE_ON(NATIVE, a_refused_send_with_invalidate_points_to_a_handle_withdrawn_early)
{
    struct peers *p = about_to_fail(offering(transport));

    send_with_invalidate(p, REPLY(1, .reply = chunk(8, 0)), 7);
    refuse_access(p);
    assert_whose(RULE_RDMA_REFUSED, CLIENT);
    assert_says(RULE_RDMA_REFUSED, "withdrawn already");
    assert_contains(finding(RULE_RDMA_REFUSED)->advice, "a killed process or a forced unmount");
}

CASE_ON(QUEUE_PAIRS, more_reads_than_the_responder_resources_are_their_senders_fault)
{
    struct peers *p = peers_new(transport);

    p->responder_resources = 1;
    exchange(set_up(p), 9);
    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, 100), .rpc = write3(100));
    read_request(about_to_fail(p), 7, 0, 48);
    read_request(p, 7, 48, 52);
    p->end[CLIENT].received = p->end[SERVER].next - 1;
    nak(p, CLIENT, INVALID_REQUEST_NAK);
    assert_whose(RULE_RDMA_REFUSED, SERVER);
    assert_says(RULE_RDMA_REFUSED, "RDMA Read 2 outstanding, and the connection's set-up allows 1");
}

CASE(an_iwarp_send_above_the_agreed_size_is_its_senders_fault)
{
    struct peers *p = peers_new(RDM1_IWARP);

    p->end[CLIENT].private_data = private_data(1024, 4096, false);
    exchange(set_up(p), 9);
    send_message(p, CLIENT, filled(CALL(1), 2000));
    terminate(p, SERVER, TOO_LONG_FOR_BUFFER);
    assert_whose(RULE_RDMA_REFUSED, CLIENT);
    assert_says(RULE_RDMA_REFUSED, "the size of 1024 that set-up agreed on");
}

CASE_ON(QUEUE_PAIRS, a_hole_that_could_hold_the_offer_makes_the_text_hedge)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1, .writes = chunk(7, 100), .rpc = read3(100)));
    exchange(p, 2);
    rdma_write(about_to_fail(p), 7, 0, zeros(100));
    refuse_access(p);
    assert_says(RULE_RDMA_REFUSED, "either end may be at fault");
}
