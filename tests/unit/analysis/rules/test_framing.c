/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

CASE(on_rdm1_a_hole_is_skipped_bytes_with_their_count)
{
    struct peers *p = granted(RDM1_TCP);

    UNSEEN(call(p, 1));
    call(p, 2);
    assert_says(RULE_SKIPPED_BYTES, "lacks 88 bytes");
    assert_whose(RULE_SKIPPED_BYTES, CLIENT);
    assert_int_equal(totals()->gaps, 1);
}

CASE_ON(QUEUE_PAIRS, on_a_queue_pair_a_hole_gives_its_packet_count_and_first_psn)
{
    struct peers *p = granted(transport);

    UNSEEN((call(p, 1), call(p, 2)));
    call(p, 3);
    assert_says(RULE_CAPTURE_GAP, "2 packets of this sender, from PSN 5001 on");
}

CASE(a_capture_that_starts_inside_a_frame_says_how_far)
{
    send_bytes(peers_new(RDM1_TCP), CLIENT, JOIN(after(framed(CALL(1)), 50), framed(CALL(2))));
    assert_says(RULE_SKIPPED_BYTES, "38 bytes");
    assert_quiet();
}

CASE_ON(TCP | UDP, a_cut_frame_is_truncated)
{
    struct peers *p = granted(transport);

    CUT_AT(110, call(p, 1));
    assert_says(RULE_TRUNCATED, "of its 80 bytes");
    assert_quiet();
}

CASE(junk_is_quoted)
{
    send_bytes(granted(RDM1_TCP), SERVER, TEXT("\x80\0\0\x1c and so on"));
    assert_says(RULE_BAD_MAGIC, "80 00 00 1c");
}

CASE(a_connection_that_opens_with_junk_is_known_by_its_first_frame)
{
    struct peers *p = connected(RDM1_TCP);

    send_bytes(p, CLIENT, zeros(30));
    exchange(p, 1);
    assert_string_equal(blame_anywhere(), "bad_magic:client");
}
