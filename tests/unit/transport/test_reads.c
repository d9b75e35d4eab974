/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

CASE_ON(NATIVE, responses_go_to_their_requests_in_order)
{
    struct peers *p = connected(transport);
    uint32_t first_psn = p->end[SERVER].next;

    read_request(p, 7, 0, 8);
    read_request(p, 9, 16, 4);
    p->read_psn = first_psn;
    read_response(p, file_data(8));
    p->read_psn++;
    read_response(p, file_data(4));
    assert_events(KIND(READ_RESPONSE), "client response 0x7+0 8, client response 0x9+16 4");
}

CASE_ON(QUEUE_PAIRS, the_last_packet_alone_still_has_its_place)
{
    struct peers *p = connected(transport);

    rdma_read(p, 7, 0, file_data(2050));
    lose_frames(p->first_frame, 2);
    assert_events(KIND(READ_RESPONSE), "client response 0x7+2048 2");
}

CASE_ON(NATIVE, a_response_whose_request_was_lost_goes_to_no_other)
{
    struct peers *p = connected(transport);

    rdma_read(p, 7, 0, file_data(8));
    UNSEEN(read_request(p, 9, 0, 8));
    read_response(p, file_data(8));
    reply(p, 1);
    assert_events(KIND(READ_RESPONSE), "client response 0x7+0 8");
}

CASE_ON(NATIVE, a_response_gives_no_more_than_was_asked)
{
    struct peers *p = connected(transport);

    read_request(p, 7, 0, 8);
    read_response(p, file_data(100));
    assert_events(KIND(READ_RESPONSE), "client response 0x7+0 8");
}

CASE_ON(NATIVE, after_a_lost_response_the_next_goes_to_its_own_request)
{
    struct peers *p = connected(transport);

    read_request(p, 7, 0, 8);
    UNSEEN(read_response(p, file_data(8)));
    rdma_read(p, 9, 0, file_data(8));
    assert_events(KIND(READ_RESPONSE), "client response 0x9+0 8");
}

CASE_ON(NATIVE, a_response_goes_to_no_request_when_its_own_was_lost_too)
{
    struct peers *p = connected(transport);

    read_request(p, 7, 0, 8);
    UNSEEN((read_response(p, file_data(8)), read_request(p, 9, 0, 8)));
    read_response(p, file_data(8));
    reply(p, 1);
    assert_events(KIND(READ_RESPONSE), "");
}

CASE_ON(IWARP, a_request_that_is_captured_after_its_response_takes_no_later_one)
{
    struct peers *p = connected(transport);

    p->silent = true;

    const uint32_t request = read_request(p, 7, 0, 8);
    receive(p, CLIENT);

    const uint32_t response = read_response(p, file_data(8));
    pause_ms(100);
    p->silent = false;
    receive(p, SERVER);
    rdma_read(p, 9, 0, file_data(8));
    packet_at(request)->ns = packet_at(response)->ns + 99 * RDM1_MILLISECOND;
    sort_frames();
    assert_events(KIND(READ_RESPONSE), "client response 0x9+0 8");
}
