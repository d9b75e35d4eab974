/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

static const struct rdm1_endpoint v4 = {{192, 0, 2, 1}, RDM1_IPV4, 2049},
                                  v6 = {{0x20, 1, 0xd, 0xb8, [15] = 1}, RDM1_IPV6, 2049},
                                  lid = {{1, 3}, RDM1_LID, 0x11};

static void assert_spelt(const struct rdm1_endpoint *endpoint, enum rdm1_transport transport,
                         const char *want)
{
    char text[RDM1_ENDPOINT_TEXT_SIZE];
    struct rdm1_endpoint parsed;

    assert_string_equal(rdm1_endpoint_text(endpoint, transport, text), want);
    assert_true(rdm1_endpoint_parse(want, &parsed));
    assert_true(rdm1_same_end(&parsed, endpoint));
}

CASE(an_end_on_tcp_has_a_port)
{
    assert_spelt(&v4, RDM1_TCP, "192.0.2.1:2049");
    assert_spelt(&v6, RDM1_IWARP, "[2001:db8::1]:2049");
}

CASE(an_end_on_a_fabric_has_a_queue_pair)
{
    assert_spelt(&v6, RDM1_ROCE, "2001:db8::1 QP 0x801");
    assert_spelt(&lid, RDM1_INFINIBAND, "LID 259 QP 0x11");
}

CASE(a_host_alone_has_port_0)
{
    struct rdm1_endpoint parsed;

    assert_true(rdm1_endpoint_parse("2001:db8::1", &parsed));
    assert_true(rdm1_same_host(&parsed, &v6) && parsed.port == 0);
}

CASE(other_text_is_refused)
{
    static const char *const texts[] = {
        "",     ":", "[", "[]", "server", "192.0.2.1:", "192.0.2.1:65536", "LID 65536", "LID 3 QP 0x1000000",
        "::1]:"};
    struct rdm1_endpoint parsed;

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (rdm1_endpoint_parse(texts[i], &parsed))
            fail_msg("\"%s\" was taken", texts[i]);
}

CASE(both_directions_sort_to_one_key)
{
    struct rdm1_ends there = {{v4, v6}}, back = rdm1_reversed(&there);

    assert_false(rdm1_ends_equal(&there, &back));
    there = rdm1_sorted(&there);
    back = rdm1_sorted(&back);
    assert_true(rdm1_ends_equal(&there, &back));
    assert_int_equal(rdm1_ends_hash(&there), rdm1_ends_hash(&back));
}
