/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static struct bytes compact_call(uint32_t xid)
{
    return JOIN(WORDS(xid, 1, GRANT, 0, 0, 0, 0, getattr3().size), with_xid(xid, getattr3()));
}

CASE_ON(TCP | UDP, one_packet_may_hold_several_frames)
{
    send_bytes(granted(transport), CLIENT, JOIN(framed(CALL(1)), framed(CALL(2))));
    assert_int_equal(report()->messages, 4);
    assert_healthy();
}

CASE(other_bytes_in_place_of_a_frame_are_one_finding)
{
    struct peers *p = granted(RDM1_TCP);
    uint32_t frame = send_bytes(p, CLIENT, file_data(100));

    send_bytes(p, CLIENT, file_data(100));
    exchange(p, 1);
    assert_only(RULE_BAD_MAGIC, frame, CLIENT);
    assert_int_equal(report()->messages, 4);
}

CASE(a_frame_over_the_cap_is_passed_over)
{
    struct peers *p = granted(RDM1_TCP);
    uint32_t frame = call(p, 1, .rpc = filled(getattr3(), 200));

    options.transport.max_frame = 200;
    reply(p, 1);
    exchange(p, 2);
    assert_only(RULE_FRAME_TOO_LONG, frame, CLIENT);
    assert_says(RULE_FRAME_TOO_LONG, "228 bytes, over the limit of 200");
}

CASE(a_datagram_must_hold_whole_frames)
{
    uint32_t frame = send_bytes(granted(RDM1_UDP), CLIENT, first(framed(CALL(1)), 40));

    assert_only(RULE_INCOMPLETE_FRAME, frame, CLIENT);
}

CASE(the_first_clean_message_settles_the_encoding)
{
    struct peers *p = connected(RDM1_TCP);

    send_message(p, CLIENT, compact_call(1));

    uint32_t frame = reply(p, 1);
    assert_int_equal(connection(0)->encoding, RDM1_COMPACT);
    assert_only(RULE_MIXED_ENCODINGS, frame, SERVER);
}

CASE(an_encoding_that_the_user_gives_is_not_questioned)
{
    uint32_t frame = call(connected(RDM1_TCP), 1000);

    options.transport.encoding = RDM1_COMPACT;
    assert_only(RULE_BAD_HEADER, frame, CLIENT);
}

CASE(frames_inside_the_data_of_a_message_whose_start_was_lost_blame_nobody)
{
    struct peers *p = granted(RDM1_TCP);

    p->mss = 500;
    call(p, 1, .rpc = JOIN(write3(1000), file_data(500), filled(framed(with_grant(0, REPLY(9))), 500)));
    lose_frames(p->first_frame, 1);
    reply(p, 1);
    exchange(p, 2);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE(an_observer_gets_the_bytes_that_are_no_whole_record)
{
    struct peers *p = granted(RDM1_TCP);

    p->mss = 50;
    p->silent = true;
    call(p, 1);
    swap_frames(p->first_frame, p->first_frame + 1);
    resend(p, CLIENT, 1);

    const struct run *run = analysed();
    assert_int_equal(run->parts[RDM1_PART_HELD], 38);
    assert_int_equal(run->parts[RDM1_PART_OF_RECORD], 88);
    assert_int_equal(run->parts[RDM1_PART_REPEATED], 50);
}
