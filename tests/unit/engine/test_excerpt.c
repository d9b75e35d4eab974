/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/excerpt.h"
#include "unit/support/scratch.h"

static const char *written_again(const char *text)
{
    struct rdm1_excerpt_comment comment;

    rdm1_excerpt_comment_parse(&comment, text);

    char *again = rdm1_excerpt_comment_format(&comment);
    rdm1_excerpt_comment_clear(&comment);
    return again ? scratch_keep(again, g_free) : "";
}

CASE(version_1_is_read_and_written)
{
    static const char line[] =
        "excerpt/1 stall_ms=2000 absent=hung_call,sync_writes proven=unmatched_reply xid=00000bad "
        "left_out=5000000000 encoding=compact "
        "src.next=4294967295 src.acked=7 src.rest=0 src.in_flight=2 src.credits=30 src.granted=32 "
        "src.waiting=0000001a,ffffffff dst.next=0";

    assert_string_equal(written_again(line), line);
}

CASE(unknown_keys_and_bad_values_are_passed_over)
{
    assert_string_equal(
        written_again("excerpt/1 host=secret absent=no_such_rule stall_ms=-1 left_out=0 src.next=4294967296 "
                      "dst.name=secret dst.waiting=1,,xyz,2 encoding=other = src.acked"),
        "excerpt/1 left_out=0 dst.waiting=00000001,00000002");
    assert_string_equal(written_again("excerpt/1 left_out=many src.next=1"), "");
}
