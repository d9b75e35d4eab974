/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

CASE_ON(QUEUE_PAIRS, each_packet_of_a_write_has_its_place_though_the_numbers_wrap)
{
    struct peers *p = granted(transport);

    rdma_write(p, 7, 8, file_data(2050));
    assert_events(KIND(WRITE) | KIND(MISSING),
                  "server write 0x7+8 1024, server write 0x7+1032 1024, server write 0x7+2056 2");
}

CASE_ON(QUEUE_PAIRS, a_read_takes_a_number_for_each_packet_of_its_response)
{
    struct peers *p = connected(transport);

    rdma_read(p, 7, 0, file_data(1030));
    reply(p, 1);
    assert_events(
        OPERATIONS | KIND(MISSING),
        "server read 0x7+0 1030, client response 0x7+0 1024, client response 0x7+1024 6, server send 1");
}

CASE_ON(QUEUE_PAIRS, a_lost_packet_inside_a_write_holds_only_data)
{
    struct peers *p = connected(transport);

    rdma_write(p, 7, 0, file_data(3000));
    lose_frames(p->first_frame + 1, 1);
    assert_events(OPERATIONS | KIND(MISSING), "server write 0x7+0 1024, server write 0x7+2048 952");
}

CASE_ON(QUEUE_PAIRS, each_other_lost_packet_could_be_one_message)
{
    struct peers *p = connected(transport);

    UNSEEN((call(p, 1), call(p, 2)));
    call(p, 3);
    assert_events(OPERATIONS | KIND(MISSING), "client missing capture_loss, client send 3");
    assert_int_equal(first_event(RDM1_EVENT_MISSING)->missing.messages, 2);
}

CASE_ON(QUEUE_PAIRS, going_back_after_a_nak_gives_each_message_once)
{
    struct peers *p = connected(transport);

    p->silent = true;
    UNSEEN(call(p, 1));
    call(p, 2);
    nak(p, SERVER, SEQUENCE_NAK);
    resend(p, CLIENT, ALL);
    acknowledge(p, SERVER);
    assert_events(OPERATIONS | KIND(MISSING) | KIND(SEQUENCE_NAK),
                  "server sequence-nak, client send 1, client send 2");
}

CASE_ON(QUEUE_PAIRS, an_rnr_nak_says_how_long_to_wait)
{
    struct peers *p = connected(transport);

    p->silent = true;
    call(p, 1);
    nak(p, SERVER, RNR_NAK);
    assert_int_equal(first_event(RDM1_EVENT_RNR_NAK)->rnr_wait_ns, 1280000);
}

CASE_ON(QUEUE_PAIRS, a_disconnect_request_alone_closes_both_sides_in_the_end)
{
    half_close(connected(transport), SERVER);
    assert_events(KIND(CLOSE), "server close disconnect, client close disconnect");
}
