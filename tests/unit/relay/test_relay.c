/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include <unistd.h>

#include "relay/relay.h"

static void release(void *data)
{
    struct rdm1_relay *relay = data;

    fclose(relay->file);
    g_string_chunk_free(relay->descriptions);
    g_byte_array_unref(relay->bytes);
}

/*
 * Returns a reader of a stream with three packets, statistics and the end marker, less its last `cut_off`
 * bytes.
 */
static struct rdm1_relay *relayed(long cut_off)
{
    static const char ib0[] = "ib0";
    struct rdm1_relay writer = {.file = tmpfile()},
                      *reader = scratch_keep(scratch_new(struct rdm1_relay), release);

    rdm1_relay_write(&writer, &(struct rdm1_captured){cut(TEXT("abcdef"), 3), 5000000007, 1, 247, 2, ib0,
                                                      .hint = RDM1_HINT_ROCE});
    rdm1_relay_write(&writer, &(struct rdm1_captured){whole(NO_BYTES), -1, 2, .description = ib0});
    rdm1_relay_write(&writer, &(struct rdm1_captured){whole(TEXT("g")), .frame = 3});
    rdm1_relay_write_statistics(&writer,
                                &(struct rdm1_statistics){6000000000, .counters[RDM1_ISB_IFDROP] = 12});
    rdm1_relay_write_end(&writer);
    assert_int_equal(ftruncate(fileno(writer.file), ftell(writer.file) - cut_off), 0);
    assert_int_equal(fseek(writer.file, 0, SEEK_SET), 0);
    *reader =
        (struct rdm1_relay){writer.file, .descriptions = g_string_chunk_new(16), .bytes = g_byte_array_new()};
    return reader;
}

static unsigned count_packets(struct rdm1_relay *relay)
{
    unsigned count = 0;

    while (rdm1_relay_read(relay) == RDM1_RELAYED_PACKET)
        count++;
    return count;
}

CASE(a_packet_keeps_all_that_the_engine_asks)
{
    struct rdm1_relay *relay = relayed(0);
    const struct rdm1_captured *p = &relay->packet;

    assert_true(rdm1_relay_read(relay));
    assert_span(p->bytes, TEXT("abc"));
    assert_true(p->bytes.length == 6 && p->ns == 5000000007 && p->frame == 1);
    assert_true(p->link_type == 247 && p->interface == 2 && p->hint == RDM1_HINT_ROCE);
}

CASE(a_description_stands_until_a_packet_has_none)
{
    struct rdm1_relay *relay = relayed(0);

    assert_true(rdm1_relay_read(relay) && rdm1_relay_read(relay));
    assert_string_equal(relay->packet.description, "ib0");
    assert_true(rdm1_relay_read(relay));
    assert_null(relay->packet.description);
}

CASE(statistics_come_in_their_place)
{
    struct rdm1_relay *relay = relayed(0);

    assert_int_equal(count_packets(relay), 3);
    assert_true(relay->statistics.ns == 6000000000 && relay->statistics.counters[RDM1_ISB_IFDROP] == 12);
    assert_int_equal(rdm1_relay_read(relay), RDM1_RELAYED_END);
}

CASE(a_writer_that_dies_has_not_ended)
{
    struct rdm1_relay *relay = relayed(1);

    assert_int_equal(count_packets(relay), 3);
    assert_int_equal(rdm1_relay_read(relay), RDM1_RELAYED_NOTHING);
}
