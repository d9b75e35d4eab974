/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

CASE(markers_are_taken_out_of_the_stream)
{
    struct peers *p = peers_new(RDM1_IWARP);

    p->markers = true;
    call(set_up(p), 1, .rpc = filled(getattr3(), 1500));
    rdma_write(p, 7, 0, file_data(600));
    reply(p, 1);
    assert_events(OPERATIONS | KIND(MISSING), "client send 1, server write 0x7+0 600, server send 1");
}

CASE(fpdus_need_not_keep_to_segments)
{
    struct peers *p = connected(RDM1_IWARP);

    p->corking = true;
    p->mss = 101;
    rdma_write(p, 7, 0, file_data(1030));
    reply(p, 1);
    uncork(p, SERVER);
    assert_events(OPERATIONS, "server write 0x7+0 1024, server write 0x7+1024 6, server send 1");
}

CASE(the_empty_send_that_says_ready_is_no_message)
{
    send_message(connected(RDM1_IWARP), CLIENT, NO_BYTES);
    assert_events(OPERATIONS, "");
}

CASE(a_hole_between_two_parts_of_one_write_holds_only_data)
{
    struct peers *p = connected(RDM1_IWARP);

    rdma_write(p, 7, 0, file_data(3000));
    lose_frames(p->first_frame + 1, 1);
    assert_events(OPERATIONS | KIND(MISSING), "server write 0x7+0 1024, server write 0x7+2048 952");
}

CASE(after_any_other_hole_the_next_send_is_found)
{
    struct peers *p = connected(RDM1_IWARP);

    UNSEEN(reply(p, 1));
    reply(p, 2);
    assert_events(OPERATIONS | KIND(MISSING), "server missing capture_loss, server send 2");
}

CASE(a_terminate_names_the_send_that_it_quotes)
{
    struct peers *p = granted(RDM1_IWARP);

    p->silent = true;
    call(p, 1);
    terminate(p, SERVER, NO_BUFFER);

    const struct rdm1_refusal *refusal = &first_event(RDM1_EVENT_REFUSAL)->refusal;
    assert_true(refusal->refused == RDM1_REFUSED_SEND && refusal->number == 2 &&
                refusal->code == RDM1_CODE_NO_BUFFER);
}

CASE(a_terminate_names_the_handle_of_a_read_that_it_quotes)
{
    struct peers *p = granted(RDM1_IWARP);

    p->silent = true;
    read_request(p, 77, 0, 8);
    terminate(p, CLIENT, 0x0100);

    const struct rdm1_refusal *refusal = &first_event(RDM1_EVENT_REFUSAL)->refusal;
    assert_true(refusal->refused == RDM1_REFUSED_READ && refusal->number == 77);
}

CASE(soft_iwarps_terminate_has_its_nibbles_the_other_way_round)
{
    send_fpdu(granted(RDM1_IWARP), SERVER, JOIN(OCTETS(0x41, 0x47), WORDS(0, 2, 1, 0, 0x21050300)));
    assert_contains(first_event(RDM1_EVENT_REFUSAL)->refusal.reason, "too long");
}

CASE(the_first_marker_reveals_markers_when_the_receivers_set_up_is_missing)
{
    struct peers *p = peers_new(RDM1_IWARP);

    p->markers = true;
    call(set_up(p), 1, .rpc = filled(getattr3(), 1500));
    call(p, 2);
    keep_only(CLIENT);
    assert_events(KIND(SEND), "client send 1, client send 2");
}

CASE(without_any_set_up_a_send_is_cut_where_a_marker_could_be)
{
    struct peers *p = peers_new(RDM1_IWARP);

    p->markers = true;
    UNSEEN(call(set_up(p), 1, .rpc = filled(getattr3(), 320)));
    call(p, 2);
    call(p, 3);
    assert_events(KIND(SEND), "client send 2, client send 3 damaged");
}

CASE(after_more_than_512_bytes_without_a_marker_no_word_is_taken_for_one)
{
    struct peers *p = peers_new(RDM1_IWARP);

    UNSEEN(set_up(p));
    call(p, 1, .rpc = filled(getattr3(), 600));
    call(p, 2, .credit = 28);
    assert_events(KIND(SEND), "client send 1, client send 2");
}

CASE(data_that_markers_shift_behind_an_fpdu_swallows_no_send)
{
    struct peers *p = peers_new(RDM1_IWARP);

    p->markers = true;
    UNSEEN(reply(set_up(p), 9, .rpc = rpc_reply(WORDS(0))));
    reply(p, 1, .rpc = rpc_reply(WORDS(0)));
    rdma_write(p, 7, 0, repeated(WORDS(0x7000c140), 256));
    reply(p, 2, .rpc = rpc_reply(WORDS(0)));
    assert_events(KIND(SEND), "server send 1, server send 2");
}
