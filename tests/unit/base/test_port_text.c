/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include <string.h>

#include "core/base/port_text.h"

/* Version 1 as released: every later release must read this line. */
static const char version_1[] =
    "verbs/1 device=mlx5_0 firmware=16.35%20beta node_guid=0c42:a103:0065:1f2e vendor_id=0x2c9 part_id=4119 "
    "hw_rev=0x1 transport=InfiniBand port=2 state=active mtu=4096 lid=17 lanes=4 speed=EDR "
    "link_layer=InfiniBand netdev=ib1";

CASE(version_1_is_read_and_written)
{
    struct rdm1_port port;
    char text[RDM1_PORT_TEXT_SIZE];

    assert_int_equal(rdm1_port_parse(version_1, &port), RDM1_PORT_TEXT_OK);
    assert_string_equal(port.device, "mlx5_0");
    assert_string_equal(port.firmware, "16.35 beta");
    assert_string_equal(port.netdev, "ib1");
    assert_int_equal(port.node_guid, 0x0c42a10300651f2e);
    assert_int_equal(port.vendor_id, 0x2c9);
    assert_int_equal(port.part_id, 4119);
    assert_int_equal(port.number, 2);
    assert_int_equal(port.state, 4);
    assert_int_equal(port.mtu, 5);
    assert_int_equal(port.width, 2);
    assert_int_equal(port.speed, 32);
    assert_int_equal(port.link_layer, 1);
    assert_int_equal(rdm1_port_mtu_bytes(&port), 4096);
    assert_int_equal(rdm1_port_rate_mbps(&port), 100000);
    assert_string_equal(rdm1_port_format(&port, text), version_1);
}

CASE(an_unknown_code_stays_a_number)
{
    const char *line = "verbs/1 state_code=9 mtu_code=6 width_code=3 speed_code=512";
    struct rdm1_port port;
    char text[RDM1_PORT_TEXT_SIZE];

    assert_int_equal(rdm1_port_parse(line, &port), RDM1_PORT_TEXT_OK);
    assert_int_equal(port.speed, 512);
    assert_int_equal(rdm1_port_mtu_bytes(&port), 0);
    assert_int_equal(rdm1_port_rate_mbps(&port), 0);
    assert_string_equal(rdm1_port_format(&port, text), line);
}

CASE(unreadable_fields_are_skipped)
{
    struct rdm1_port port;

    assert_int_equal(
        rdm1_port_parse("Uplink | verbs/1 colour=red  stray = mtu=1500 port=4294967296 part_id= "
                        "hw_rev=0x vendor_id=-1 device=a%2 firmware=a%00b node_guid=12:34 lid=7\n"
                        "verbs/1 state=down",
                        &port),
        RDM1_PORT_TEXT_OK);
    assert_int_equal(port.present, 1U << RDM1_PORT_LID);
    assert_int_equal(port.lid, 7);
}

CASE(other_text_and_other_versions_give_no_values)
{
    struct rdm1_port port;

    assert_int_equal(rdm1_port_parse("", &port), RDM1_PORT_TEXT_NONE);
    assert_int_equal(rdm1_port_parse("adverbs/1 lid=1", &port), RDM1_PORT_TEXT_NONE);
    assert_int_equal(rdm1_port_parse("verbs/1 and nouns", &port), RDM1_PORT_TEXT_NONE);
    assert_int_equal(rdm1_port_parse("verbs/10 lid=1", &port), RDM1_PORT_TEXT_OTHER_VERSION);
    assert_int_equal(port.present, 0);
}

CASE(the_longest_line_fits_and_keeps_every_byte)
{
    for (int byte = 1; byte < 256; byte++) {
        struct rdm1_port port, again;
        char text[RDM1_PORT_TEXT_SIZE];

        memset(&port, byte, sizeof port);
        port.present = UINT32_MAX;
        port.device[64] = port.firmware[64] = port.netdev[64] = '\0';
        assert_in_range(strlen(rdm1_port_format(&port, text)), 1, sizeof text - 1);
        for (const char *c = text; *c; c++)
            assert_in_range(*c, ' ', '~');
        assert_int_equal(rdm1_port_parse(text, &again), RDM1_PORT_TEXT_OK);
        assert_int_equal(again.present, (1U << RDM1_PORT_FIELDS) - 1);
        assert_string_equal(again.firmware, port.firmware);
        assert_int_equal(again.node_guid, port.node_guid);
    }
}

CASE(a_string_past_64_bytes_is_refused)
{
    struct rdm1_port port = {0};
    char value[66] = {0};

    memset(value, 'x', 65);
    assert_false(rdm1_port_set(&port, "device", value));
    assert_true(rdm1_port_set(&port, "device", value + 1));
}
