/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "strays.h"

#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>

#include "edit/parsed.h"

enum {
    /* The fragments of a datagram come back to back, so only the latest need be remembered. */
    RECENT_FRAGMENTS = 512,
    IPV4_AT_PROTOCOL = 9,
    IPV6_AT_NEXT_HEADER = 6,
};

struct strays {
    struct fragment {
        struct rdm1_ends key;
        uint64_t number; /* 0 for a free entry */
    } fragments[RECENT_FRAGMENTS];
    uint64_t added;
    uint32_t waiting;
};

struct strays *strays_new(void)
{
    return g_new0(struct strays, 1);
}

void strays_free(struct strays *strays)
{
    g_free(strays);
}

static bool is_icmp_error(const struct parsed *p)
{
    const uint32_t count = p->trail.count;

    if (p->result != RDM1_NEXT_NOTHING || count == 0 || p->trail.headers[count - 1].kind != RDM1_NEXT_IP ||
        parsed_at(p, count - 1) == parsed_payload_at(p) || p->packet.payload.captured == 0)
        return false;

    const uint8_t *ip = p->trail.headers[count - 1].rest.bytes, type = *p->packet.payload.bytes;
    if (ip[0] >> 4 != 4)
        return ip[IPV6_AT_NEXT_HEADER] == IPPROTO_ICMPV6 && !(type & ICMP6_INFOMSG_MASK);
    return ip[IPV4_AT_PROTOCOL] == IPPROTO_ICMP && (type == ICMP_DEST_UNREACH || type == ICMP_REDIRECT ||
                                                    type == ICMP_TIME_EXCEEDED || type == ICMP_PARAMETERPROB);
}

static struct rdm1_ends key_of(const struct parsed *fragment)
{
    struct rdm1_ends key = fragment->packet.ends;

    key.end[0].port = fragment->packet.ip_id;
    key.end[1].port = fragment->trail.fragment.protocol;
    return key;
}

enum stray_kind strays_add(struct strays *strays, const struct rdm1_captured *packet, uint64_t number)
{
    struct parsed parsed;

    parse_packet(&parsed, packet->link_type, packet->bytes);
    if (parsed.result != RDM1_NEXT_FRAGMENT)
        return parsed.result == RDM1_NEXT_PAUSE || is_icmp_error(&parsed) ? STRAY_CONTEXT : STRAY_OTHER;

    struct fragment *entry = &strays->fragments[strays->added++ % RECENT_FRAGMENTS];
    strays->waiting += entry->number == 0;
    *entry = (struct fragment){key_of(&parsed), number};
    return STRAY_FRAGMENT;
}

GArray *strays_take_fragments(struct strays *strays, const struct rdm1_captured *packet)
{
    struct parsed parsed;

    if (strays->waiting == 0)
        return NULL;
    parse_packet(&parsed, packet->link_type, packet->bytes);
    if (parsed.result != RDM1_NEXT_FRAGMENT)
        return NULL;

    const struct rdm1_ends key = key_of(&parsed);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (struct fragment *entry = strays->fragments; entry < strays->fragments + RECENT_FRAGMENTS; entry++) {
        if (entry->number == 0 || !rdm1_ends_equal(&entry->key, &key))
            continue;
        g_array_append_val(numbers, entry->number);
        entry->number = 0;
        strays->waiting--;
    }
    return numbers;
}
