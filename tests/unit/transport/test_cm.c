/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/transport/cm.h"

static struct rdm1_cm_message m;

/* The offsets are from the InfiniBand specification, volume 1, section 12.6. */
static struct bytes request(void)
{
    struct bytes body = WORDS(77, 0, 0, 0x01060000 | 20049, 0, 0, 0, 0, 0x123456ff, 0, 0,
                              0xabcdef00 | 20 << 3 | 6, 0xffff5300);

    return mad(0x10, JOIN(filled(patched(filled(body, 96), 95, OCTETS(14 << 3)), 140), TEXT("private")));
}

CASE(a_request_gives_its_port_numbers_and_timers)
{
    assert_true(rdm1_cm_read(&m, whole(request())));
    assert_true(m.kind == RDM1_CM_REQ && m.local_id == 77 && m.port == 20049);
    assert_true(m.queue_pair == 0x123456 && m.psn == 0xabcdef);
    assert_true(m.retries == 6 && m.rnr_retries == 3 && m.mtu == 4096);
    assert_int_equal(m.ack_timeout_ns, 67108864);
    assert_span(m.private_data, filled(TEXT("private"), 92));
}

CASE(another_port_space_names_no_port)
{
    assert_true(rdm1_cm_read(&m, whole(patched(request(), 24 + 12, SHORTS(0x0111)))));
    assert_int_equal(m.port, 0);
}

CASE(a_cut_request_says_only_what_was_captured)
{
    assert_false(rdm1_cm_read(&m, cut(request(), 24 + 47)));
    assert_true(rdm1_cm_read(&m, cut(request(), 24 + 48)));
    assert_true(m.mtu == 0 && m.rnr_retries == 0xff && m.ack_timeout_ns == 0);
    assert_true(m.private_data.captured == 0 && m.private_data.length == 92);
}

CASE(a_reply_gives_both_ids_and_its_numbers)
{
    assert_true(rdm1_cm_read(
        &m,
        whole(mad(0x13, JOIN(WORDS(88, 77, 0, 0x123456ff, 0, 0xabcdefff, 5 << 5, 0, 0), TEXT("private"))))));
    assert_true(m.kind == RDM1_CM_REP && m.local_id == 88 && m.remote_id == 77);
    assert_true(m.queue_pair == 0x123456 && m.psn == 0xabcdef && m.rnr_retries == 5);
    assert_span(m.private_data, filled(TEXT("private"), 196));
}

CASE(a_reject_gives_its_reason)
{
    assert_true(rdm1_cm_read(&m, whole(mad(0x12, WORDS(88, 77, 0x4000001c)))));
    assert_true(m.kind == RDM1_CM_REJ && m.reason == 28);
}

CASE(other_classes_and_attributes_are_not_read)
{
    assert_false(rdm1_cm_read(&m, whole(patched(request(), 1, OCTETS(3)))));
    assert_false(rdm1_cm_read(&m, whole(mad(0x17, NO_BYTES))));
}
