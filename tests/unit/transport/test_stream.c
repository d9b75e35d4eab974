/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

CASE_ON(STREAMS, segments_that_overtake_each_other_lose_nothing)
{
    struct peers *p = connected(transport);

    p->mss = 30;
    reply(p, 1, .rpc = rpc_reply(zeros(200)));
    swap_frames(p->first_frame, p->first_frame + 2);
    assert_events(KIND(SEND) | KIND(MISSING), "server send 1");
}

CASE_ON(STREAMS, a_lost_segment_inside_a_message_hides_no_other)
{
    struct peers *p = connected(transport);

    p->mss = 100;
    call(p, 1, .rpc = filled(getattr3(), 400));
    lose_frames(p->first_frame + 2, 1);
    assert_events(KIND(SEND), "client send 1 damaged");
    assert_int_equal(first_event(RDM1_EVENT_MISSING)->missing.messages, 0);
}

CASE_ON(STREAMS, a_keep_alive_is_no_resend)
{
    struct peers *p = granted(transport);

    for (int n = 0; n < 9; n++) {
        pause_ms(1000);
        p->end[CLIENT].next--;
        send_segment(p, CLIENT, RDM1_ACK, zeros(1));
    }
    assert_events(TROUBLE, "");
}

CASE_ON(STREAMS, a_fin_closes_one_side)
{
    struct peers *p = connected(transport);

    call(p, 1);
    half_close(p, CLIENT);
    reply(p, 1);
    half_close(p, SERVER);
    assert_events(KIND(SEND) | KIND(CLOSE),
                  "client send 1, client close fin, server send 1, server close fin");
}

CASE_ON(STREAMS, a_reset_closes_both)
{
    send_segment(granted(transport), SERVER, RDM1_RST | RDM1_ACK, NO_BYTES);
    assert_events(KIND(CLOSE), "server close reset, client close reset");
}

CASE_ON(STREAMS, a_reset_with_another_connections_number_closes_nothing)
{
    struct peers *p = granted(transport);

    p->end[SERVER].next += 1U << 31;
    send_segment(p, SERVER, RDM1_RST, NO_BYTES);
    assert_events(KIND(CLOSE), "");
}

CASE_ON(STREAMS, a_lost_fin_hides_no_message)
{
    struct peers *p = granted(transport);

    lose_frames(disconnect(p, CLIENT), 1);
    assert_events(KIND(MISSING), "");
}

CASE_ON(STREAMS, ece_in_the_handshake_is_no_congestion)
{
    struct peers *p = peers_new(transport);

    send_segment(p, CLIENT, RDM1_SYN | RDM1_ECE, NO_BYTES);
    accept_connection(p);
    exchange(p, 1);
    assert_events(TROUBLE, "");
}
