/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "parsed.h"

#include "core/codec/xdr.h"
#include "file/erf.h"

bool parsed_ip_before(const struct parsed *p, uint32_t index, uint32_t *at)
{
    while (index-- > 0) {
        if (p->trail.headers[index].kind == RDM1_NEXT_IP) {
            *at = parsed_at(p, index);
            return true;
        }
    }
    return false;
}

uint32_t parsed_link(const struct parsed *p)
{
    return p->link_type == RDM1_LINK_ERF && p->bytes.captured >= ERF_HEADER_SIZE
               ? rdm1_erf_link_type(p->bytes.bytes[8])
               : p->link_type;
}

uint16_t parsed_last_ethertype(const struct parsed *p)
{
    const uint32_t count = p->trail.count, end = parsed_payload_at(p), link = parsed_link(p);

    /* If the last header was truncated, `end` is at its start, and there is no EtherType. */
    if (count > 0)
        return end > parsed_at(p, count - 1) && p->trail.headers[count - 1].kind >= RDM1_NEXT_ETHERNET &&
                       p->trail.headers[count - 1].kind <= RDM1_NEXT_BACKBONE_TAG
                   ? xdr_load16(p->bytes.bytes + end - 2)
                   : 0;
    if (end < ETHERNET_HEADER_SIZE || (p->link_type == RDM1_LINK_ERF && end % 8 == 0))
        return 0;
    if (link == RDM1_LINK_SLL2)
        return xdr_load16(p->bytes.bytes);
    return link == RDM1_LINK_ETHERNET || link == RDM1_LINK_SLL ? xdr_load16(p->bytes.bytes + end - 2) : 0;
}
