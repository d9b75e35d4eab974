/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "packets.h"

#include "core/codec/xdr.h"
#include "edit/checksums.h"
#include "management.h"

enum {
    /* IEEE 802.3 annex 31B: an opcode and a time. 802.1Qbb: an opcode, a class vector and eight times. */
    PAUSE = 0x0001,
    PAUSE_SIZE = 4,
    PRIORITY_PAUSE = 0x0101,
    PRIORITY_PAUSE_SIZE = 20,
};

/* Returns the size of a pause frame's body, or 0 for any other packet. */
static uint32_t pause_size(const struct parsed *p)
{
    const struct rdm1_span control = p->packet.payload;

    if (p->result != RDM1_NEXT_PAUSE || control.captured < 2)
        return 0;
    return xdr_load16(control.bytes) == PAUSE            ? PAUSE_SIZE
           : xdr_load16(control.bytes) == PRIORITY_PAUSE ? PRIORITY_PAUSE_SIZE
                                                         : 0;
}

static bool is_kept(const struct scrub_packets *scrub, const struct parsed *p,
                    const struct contents *contents)
{
    if (contents->origin == CONTENTS_OF_PARTIAL_DATAGRAM)
        return flow_set_has_hosts(scrub->flows, &p->packet.ends);
    if (contents->origin != CONTENTS_OWN)
        return contents->origin == CONTENTS_OF_DATAGRAM;
    return p->result == RDM1_NEXT_PAYLOAD ? flow_set_has_packet(scrub->flows, &p->packet) : pause_size(p) > 0;
}

static struct rdm1_span build(void *context, const struct parsed *p, const struct contents *contents,
                              GByteArray *scratch)
{
    const struct scrub_packets *scrub = context;
    const uint32_t size = p->bytes.captured;

    if (!is_kept(scrub, p, contents))
        return (struct rdm1_span){p->bytes.bytes, 0, p->bytes.length};

    uint8_t *out = memset(g_byte_array_set_size(scratch, size)->data, 0, size);
    const struct header_copy whole = {p->bytes.bytes, out, size, scrub->addresses, scrub->fields.pseudonyms};
    struct header_copy payload = header_after(&whole, parsed_payload_at(p));

    payload.size = p->packet.payload.captured;
    scrub_headers(p, &whole);
    if (contents->size > 0)
        memcpy(payload.out, contents->bytes, contents->size);
    else if (p->result != RDM1_NEXT_PAYLOAD)
        header_keep(&payload, 0, pause_size(p));
    else if (rdm1_has_queue_pairs(p->packet.transport) && p->packet.ib.kind == RDM1_IB_MANAGEMENT)
        scrub_management(&payload);
    checksums_recompute(p, out, size);
    return (struct rdm1_span){out, size, p->bytes.length};
}

struct editor *scrub_editor_new(struct scrub_packets *scrub, const struct editor_sink *sink)
{
    const struct edit edit = {scrub_field_rules(&scrub->fields), build, scrub, RDM1_NEVER,
                              SCRUB_MAX_HELD_BYTES};

    return editor_new(&edit, sink);
}
