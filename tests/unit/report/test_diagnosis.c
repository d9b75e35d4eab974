/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

CASE_ON(RELIABLE, connections_that_end_alike_are_counted)
{
    for (uint32_t n = 0; n < 50; n++) {
        struct peers *p = granted(transport);
        call(p, 100 + 2 * n);
        call(p, 101 + 2 * n);
        disconnect(p, SERVER);
    }
    assert_contains(diagnosis_line(RDM1_LINE_CAUSE), "closed the connection with 2 calls unanswered");
    assert_contains(diagnosis_line(RDM1_LINE_THEN), "and 49 more connections ended in the same way");
}

CASE(a_failure_between_other_hosts_is_named_beside_the_cause_and_not_as_its_consequence)
{
    struct peers *rejected = peers_new(RDM1_ROCE);

    rejected->end[CLIENT].host = 9;
    request_connection(rejected);
    reject_connection(rejected, SERVER, NO_LISTENER);

    uint32_t frame = call(granted(RDM1_ROCE), 1);
    idle_ms(11000);
    assert_contains(diagnosis_line(RDM1_LINE_CAUSE), "client 192.0.2.9");
    assert_contains(diagnosis_line(RDM1_LINE_ALSO), scratch_printf("hung_call in frame %u at ", frame));
    assert_contains(diagnosis_line(RDM1_LINE_ALSO), "between client 192.0.2.2");
    assert_string_equal(diagnosis_line(RDM1_LINE_THEN), "");
}

CASE_ON(RELIABLE, a_close_long_after_a_stall_is_not_its_consequence)
{
    struct peers *p = granted(transport);

    call(p, 1);
    pause_ms(11000);
    reply(p, 1);
    pause_ms(60000);
    call(p, 2);
    disconnect(p, SERVER);
    assert_contains(diagnosis_line(RDM1_LINE_CAUSE), "came after 11.0 s");
    assert_lacks(diagnosis_line(RDM1_LINE_THEN), "closed");
}

CASE_ON(RELIABLE, the_advice_follows_from_whether_the_call_arrived)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1);
    idle_ms(11000);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "Nothing shows that the call arrived");
    acknowledge(p, SERVER);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "the responder's threads");
}

CASE(a_violation_names_the_end_and_the_rule)
{
    reply(granted(RDM1_TCP), 77);
    assert_contains(diagnosis_line(RDM1_LINE_CAUSE), "the server broke the protocol (unmatched_reply)");
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "RFC 8167");
}
