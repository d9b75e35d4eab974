/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes IP reassembly with fragments of a few datagrams: in any order, overlapping, repeated and truncated.
 * The result is compared with a model that tracks each byte. Each fragment takes six bytes of input: flags, a
 * pause, an offset and a length.
 */
#include "fuzz.h"

#include "core/codec/xdr.h"
#include "core/net/link.h"
#include "core/net/unwrap.h"
#include "unit/support/headers.h"

enum {
    STEP_SIZE = 6,
    /* Bits of the flags byte. */
    WHICH = 7, /* selects the datagram: an ID, a direction and an IP version */
    MORE = 8,
    CUT = 16,
    FAR = 32,

    MAX_DATAGRAM = 65535,
    MAX_LENGTH = 2047,
    /* The engine does not parse this protocol, so the datagram comes back unchanged. */
    EXPERIMENTAL_PROTOCOL = 253,
};

#define LIFETIME (2 * RDM1_SECOND)

enum mark {
    MISSING,
    SENT,
    CAPTURED
};

struct model {
    GByteArray *marks; /* NULL until a fragment comes */
    int64_t ns;
    uint32_t length;
    bool cut;
};

static void forget(struct model *model)
{
    if (model->marks)
        g_byte_array_unref(model->marks);
    *model = (struct model){0};
}

static uint8_t byte_at(unsigned which, uint32_t offset)
{
    return (uint8_t)(offset % 251 + which);
}

static struct bytes packet_of(unsigned flags, uint32_t offset, uint32_t length)
{
    const bool more = flags & MORE, reverse = flags & 2;
    struct ip ip = {1 + reverse, 2 - reverse, EXPERIMENTAL_PROTOCOL, flags & 1,
                    .fragment = (uint32_t)more << 13 | offset / 8};
    uint8_t data[MAX_LENGTH];

    for (uint32_t i = 0; i < length; i++)
        data[i] = byte_at(flags & WHICH, offset + i);
    if (!(flags & 4))
        return ipv4(ip, bytes_of(data, length));
    ip.protocol = 44;
    return ipv6(
        ip, JOIN(SHORTS(EXPERIMENTAL_PROTOCOL << 8, offset | more), WORDS(ip.id), bytes_of(data, length)));
}

/* Returns how many bytes at the start of the datagram have at least this mark. */
static uint32_t prefix(const struct model *model, enum mark mark)
{
    uint32_t count = 0;

    while (count < model->length && model->marks->data[count] >= mark)
        count++;
    return count;
}

/* Adds a fragment to the model. Returns true if the datagram is now complete. */
static bool add(struct model *model, int64_t ns, uint32_t offset, struct rdm1_span span, bool more)
{
    if (span.length == 0 || offset + span.length > MAX_DATAGRAM)
        return false;
    if (!model->marks || ns - model->ns > LIFETIME) {
        forget(model);
        *model = (struct model){g_byte_array_set_size(g_byte_array_new(), MAX_DATAGRAM), .ns = ns};
        memset(model->marks->data, MISSING, MAX_DATAGRAM);
    }
    for (uint32_t i = 0; i < span.length; i++)
        model->marks->data[offset + i] =
            (uint8_t)MAX(model->marks->data[offset + i], i < span.captured ? CAPTURED : SENT);
    model->cut |= span.captured < span.length;
    model->length = more ? model->length : offset + span.length;
    return model->length > 0 && prefix(model, SENT) == model->length;
}

static void take(struct rdm1_fragments *fragments, struct model *model, int64_t ns, const uint8_t *step)
{
    const unsigned flags = step[0];
    const uint32_t offset = xdr_load16(step + 2) & (flags & FAR ? 0xfff8U : 0xf8U),
                   length = xdr_load16(step + 4) & (flags & FAR ? MAX_LENGTH : 0xffU),
                   lacking = flags & CUT ? length - length / 4 * (flags >> 6) : 0;
    struct bytes bytes = packet_of(flags, offset, length);
    struct rdm1_packet packet = {.ns = ns};

    if (offset == 0 && !(flags & MORE))
        return;

    enum rdm1_header_kind kind =
        rdm1_unwrap(&packet, RDM1_LINK_RAW, cut(bytes, bytes.size - lacking), fragments);
    bool whole = add(model, ns, offset, (struct rdm1_span){NULL, length - lacking, length}, flags & MORE);
    REQUIRE(kind == (whole ? RDM1_NEXT_UNKNOWN : RDM1_NEXT_FRAGMENT));
    if (!whole)
        return;
    REQUIRE(packet.payload.length == model->length);
    /* Of two fragments at one offset, reassembly may keep the truncated one, but it never invents a byte. */
    REQUIRE(model->cut ? packet.payload.captured <= prefix(model, CAPTURED)
                       : packet.payload.captured == model->length);
    for (uint32_t i = 0; i < packet.payload.captured; i++)
        REQUIRE(packet.payload.bytes[i] == byte_at(flags & WHICH, i));
    forget(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rdm1_fragments *fragments = rdm1_fragments_new();
    struct model models[WHICH + 1] = {0};
    int64_t ns = 0;

    /* Stay under the limits on datagrams and fragments, which the model does not have. */
    for (size_t at = 0; at + STEP_SIZE <= size && at / STEP_SIZE < RDM1_MAX_FRAGMENTS - 1; at += STEP_SIZE) {
        ns += data[at + 1] * (10 * RDM1_MILLISECOND);
        take(fragments, &models[data[at] & WHICH], ns, data + at);
        scratch_release(0);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        forget(&models[i]);
    rdm1_fragments_free(fragments);
    return 0;
}
