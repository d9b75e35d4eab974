/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the tunnel decoders. An Ethernet frame, which may hold tunnels itself, must parse the same inside
 * further tunnels. Three bytes choose those tunnels, and a fourth says how much of the frame the capture
 * lacks.
 */
#include "fuzz.h"

#include "unwrapped.h"

enum {
    TUNNELS = 3,
    HEADERS_PER_TUNNEL = 7,
    GRE_PROTOCOL = 47,
    ETHERNET_PROTOCOL = 143,
    BRIDGED = 0x6558,
};

static struct bytes in_gre(uint8_t how, struct bytes frame)
{
    switch (how % 5) {
    case 0:
        return JOIN(SHORTS(0, BRIDGED), frame);
    case 1: /* with a checksum, a key and a sequence number */
        return JOIN(SHORTS(0xb000, BRIDGED), zeros(12), frame);
    case 2: /* ERSPAN I, II, and III with a subheader */
        return JOIN(SHORTS(0, 0x88be), frame);
    case 3:
        return JOIN(SHORTS(0x1000, 0x88be), WORDS(1, 1U << 28, 0), frame);
    default:
        return JOIN(SHORTS(0x1000, 0x22eb), WORDS(1, 2U << 28, 0, 1), zeros(8), frame);
    }
}

static struct bytes in_udp(uint8_t how, struct bytes frame)
{
    switch (how % 6) {
    case 0:
        return udp(1, 4789, JOIN(WORDS(0x08000000, 0x100), frame));
    case 1:
        return udp(1, 8472, JOIN(WORDS(0x08000000, 0x100), frame));
    case 2:
        return udp(1, 4790, JOIN(WORDS(0x0c000003, 0x100), frame));
    case 3: /* Geneve, with two words of options */
        return udp(1, 6081, JOIN(SHORTS(0x200, BRIDGED), WORDS(0x100, 0, 0), frame));
    case 4:
        return udp(1, 6635, JOIN(WORDS(0x1140, 0), frame));
    default:
        return udp(1, 4754, in_gre(how / 6, frame));
    }
}

static struct bytes in_tunnel(uint8_t how, struct bytes frame)
{
    static const uint8_t protocols[] = {UDP_PROTOCOL, UDP_PROTOCOL, GRE_PROTOCOL, ETHERNET_PROTOCOL};
    struct ip ip = {8, 9, protocols[how & 3], .id = 77};
    struct bytes inner = ip.protocol == UDP_PROTOCOL   ? in_udp(how >> 3, frame)
                         : ip.protocol == GRE_PROTOCOL ? in_gre(how >> 3, frame)
                                                       : frame;

    return how & 4 ? ethernet(0x86dd, ipv6(ip, inner)) : ethernet(0x800, ipv4(ip, inner));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < TUNNELS + 1 + ETHERNET_SIZE || size > 60000)
        return 0;

    const uint32_t lacking = data[TUNNELS];
    struct bytes frame = bytes_of(data + TUNNELS + 1, size - TUNNELS - 1),
                 outer = JOIN(frame, zeros(lacking));
    struct unwrapped bare = unwrapped(RDM1_LINK_ETHERNET, frame, lacking);

    for (uint32_t i = 0; i < TUNNELS && has_room(frame, lacking, (i + 1) * HEADERS_PER_TUNNEL); i++) {
        outer = in_tunnel(data[i], outer);

        struct unwrapped tunnelled =
            unwrapped(RDM1_LINK_ETHERNET, first(outer, outer.size - lacking), lacking);
        REQUIRE(same_packet(&bare, &tunnelled));
    }
    scratch_release(0);
    return 0;
}
