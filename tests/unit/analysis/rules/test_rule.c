/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

static void assert_severity(const char *severity, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);

    for (char **name = list; *name; name++) {
        enum rdm1_rule_id rule = rdm1_rule_named(*name);
        if (rule == RULE_COUNT || strcmp(rdm1_severity_name(rdm1_rules[rule].severity), severity) != 0)
            fail_msg("%s is no %s", *name, severity);
    }
}

CASE(each_rule_has_a_name_of_its_own_a_reference_and_a_summary)
{
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        assert_int_equal(rdm1_rule_named(rdm1_rules[rule].name), rule);
        assert_true(rdm1_rules[rule].reference && rdm1_rules[rule].summary);
    }
    assert_int_equal(rdm1_rule_named("bad"), RULE_COUNT);
}

CASE(a_link_that_certainly_failed_is_an_error)
{
    assert_severity("error", "connection_rejected rdma_refused retries_exhausted hung_call");
    assert_severity("warning",
                    "connection_unanswered receiver_not_ready stalled_call mtu_mismatch rpc_error");
    assert_severity("note", "packets_resent congestion");
}

CASE(data_that_is_certainly_in_the_wrong_place_is_an_error)
{
    assert_severity(
        "error", "ineligible_item misplaced_chunk item_length_mismatch padding_written write_chunk_ignored "
                 "reply_chunk_in_msg fault_accepted bad_invalidate");
    assert_severity("warning", "no_room_for_reply over_default_threshold");
    assert_severity("note", "reply_chunk_omitted");
}

CASE(damage_to_the_capture_is_only_a_note)
{
    assert_severity("note", "skipped_bytes truncated capture_gap chunk_incomplete limit_reached");
}

CASE(the_framings_rules_are_rdm1s)
{
    assert_string_equal(rdm1_rule_protocol(RULE_TRUNCATED), "rdm1");
    assert_string_equal(rdm1_rule_protocol(RULE_BAD_VERSION), "rfc8166");
}
