/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the link layers. The input is parsed as each link type, complete and truncated. Taken as an IP
 * packet, it must parse the same behind every link header.
 */
#include "fuzz.h"

#include "unwrapped.h"

/* A snap length may hide a packet or its tail, but must never turn it into a different packet. */
static void check_cut(uint32_t link_type, struct bytes bytes, uint32_t lacking)
{
    struct unwrapped all = unwrapped(link_type, bytes, 0),
                     part = unwrapped(link_type, first(bytes, bytes.size - lacking), lacking);
    const struct rdm1_span *a = &all.packet.payload, *b = &part.packet.payload;

    if (part.kind != RDM1_NEXT_PAYLOAD)
        return;
    REQUIRE(all.kind == RDM1_NEXT_PAYLOAD && all.packet.transport == part.packet.transport);
    REQUIRE(rdm1_ends_equal(&all.packet.ends, &part.packet.ends));
    REQUIRE(b->length == a->length && b->captured <= a->captured &&
            memcmp(a->bytes, b->bytes, b->captured) == 0);
}

static struct bytes in_erf(uint32_t type, uint32_t length, struct bytes rest)
{
    return JOIN(zeros(8), OCTETS(type, 0), SHORTS(16 + rest.size, 0, length), rest);
}

static void check_wrapped(struct bytes ip, uint32_t lacking)
{
    const uint32_t length = ip.size + lacking;
    const struct {
        uint32_t link_type;
        struct bytes bytes;
    } links[] = {
        {RDM1_LINK_IPV4, ip},
        {RDM1_LINK_IPV6, ip},
        {RDM1_LINK_NULL, JOIN(OCTETS(2, 0, 0, 0), ip)},
        {RDM1_LINK_LOOP, JOIN(WORDS(2), ip)},
        {RDM1_LINK_SLL, JOIN(zeros(14), SHORTS(0x800), ip)},
        {RDM1_LINK_SLL2, JOIN(SHORTS(0x86dd), zeros(18), ip)},
        {RDM1_LINK_IPOIB, JOIN(zeros(40), SHORTS(0x800, 0), ip)},
        {RDM1_LINK_ETHERNET, ethernet(0x800, ip)},
        {RDM1_LINK_ETHERNET, ethernet(0x88a8, JOIN(SHORTS(1, 0x8100, 2, 0x800), ip))},
        {RDM1_LINK_ETHERNET, ethernet(0x893f, JOIN(zeros(6), SHORTS(0x800), ip))},
        {RDM1_LINK_ETHERNET, ethernet(0x88e7, JOIN(zeros(4), ethernet(0x800, ip)))},
        {RDM1_LINK_ETHERNET, ethernet(100, JOIN(OCTETS(0xaa, 0xaa, 3, 0, 0, 0, 8, 0), ip))},
        {RDM1_LINK_ETHERNET, ethernet(0x8864, JOIN(SHORTS(0x1100, 1, length + 2, 0x21), ip))},
        {RDM1_LINK_ETHERNET, ethernet(0x8847, JOIN(WORDS(0x1040, 0x2140, 0), ethernet(0x800, ip)))},
        {RDM1_LINK_ERF, in_erf(22, length, ip)},
        {RDM1_LINK_ERF, in_erf(0x82, ETHERNET_SIZE + length, JOIN(zeros(8 + 2), ethernet(0x800, ip)))},
    };
    struct unwrapped raw = unwrapped(RDM1_LINK_RAW, ip, lacking);

    if (length > UINT16_MAX - ETHERNET_SIZE || !has_room(ethernet(0x800, ip), lacking, 3))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        struct unwrapped wrapped = unwrapped(links[i].link_type, links[i].bytes, lacking);
        REQUIRE(same_packet(&raw, &wrapped));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;

    struct bytes bytes = bytes_of(data + 1, size - 1);
    for (uint32_t link_type = 0; link_type <= RDM1_LINK_SLL2; link_type++)
        if (rdm1_link_type_known(link_type))
            check_cut(link_type, bytes, data[0] % bytes.size);
    check_wrapped(bytes, data[0]);
    scratch_release(0);
    return 0;
}
