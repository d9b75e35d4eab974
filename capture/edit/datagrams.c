/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "datagrams.h"

#include "core/codec/xdr.h"
#include "locate/locator.h"

/* The engine's timeout for IP reassembly. */
#define LIFETIME (2 * RDM1_SECOND)

enum {
    /*
     * How many reassembled datagrams are kept. Few are needed: a datagram's fragments, and a mirror port's
     * duplicates of them, arrive back to back.
     */
    MAX_RECENT = 64,
    IPV4_DONT_FRAGMENT = 0x40,
};

struct datagrams {
    struct rdm1_fragments *fragments;
    GHashTable *by_key;
    GQueue by_age;
    GQueue whole; /* the most recently reassembled datagrams */
};

static void datagram_unref(gpointer data)
{
    for (struct datagram *d = data, *inner; d && --d->references == 0; d = inner) {
        inner = d->origin.datagram;
        locator_clear_place(&d->origin.place);
        g_clear_pointer(&d->whole, g_byte_array_unref);
        g_clear_pointer(&d->edited, g_byte_array_unref);
        g_free(d);
    }
}

static struct datagram *datagram_ref(struct datagram *d)
{
    d->references++;
    return d;
}

void origin_clear(struct origin *origin)
{
    locator_clear_place(&origin->place);
    if (origin->datagram)
        g_clear_pointer(&origin->datagram, datagram_unref);
}

struct datagrams *datagrams_new(void)
{
    struct datagrams *datagrams = g_new0(struct datagrams, 1);

    datagrams->fragments = rdm1_fragments_new();
    datagrams->by_key = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, datagram_unref);
    return datagrams;
}

void datagrams_free(struct datagrams *datagrams)
{
    g_queue_clear_full(&datagrams->by_age, datagram_unref);
    g_queue_clear_full(&datagrams->whole, datagram_unref);
    g_hash_table_unref(datagrams->by_key);
    rdm1_fragments_free(datagrams->fragments);
    g_free(datagrams);
}

bool datagram_waits(const struct datagram *d, int64_t ns)
{
    return !d->whole && ABS(ns - d->ns) <= LIFETIME;
}

static void forget_oldest(struct datagrams *datagrams, GQueue *queue)
{
    struct datagram *d = g_queue_pop_head(queue);

    if (g_hash_table_lookup(datagrams->by_key, &d->key) == d && (queue == &datagrams->whole || !d->whole))
        g_hash_table_remove(datagrams->by_key, &d->key);
    datagram_unref(d);
}

/* Returns true if the fragment duplicates part of a reassembled datagram. */
static bool repeats(const struct datagram *d, const struct parsed *fragment)
{
    const struct rdm1_span part = fragment->packet.payload;
    const uint64_t at = (uint64_t)d->header_size + fragment->trail.fragment.offset;

    return at + part.captured <= d->whole->len && memcmp(d->whole->data + at, part.bytes, part.captured) == 0;
}

static struct datagram *datagram_of(struct datagrams *datagrams, const struct parsed *fragment, int64_t ns)
{
    struct rdm1_ends key = fragment->packet.ends;

    for (const struct datagram *oldest; (oldest = g_queue_peek_head(&datagrams->by_age));
         forget_oldest(datagrams, &datagrams->by_age))
        if (datagram_waits(oldest, ns) && datagrams->by_age.length <= RDM1_MAX_FRAGMENTS)
            break;
    key.end[0].port = fragment->packet.ip_id;
    key.end[1].port = fragment->trail.fragment.protocol;

    struct datagram *d = g_hash_table_lookup(datagrams->by_key, &key);
    if (d && (!d->whole || repeats(d, fragment)))
        return d;
    d = g_new(struct datagram, 1);
    *d = (struct datagram){key, .references = 1, .ns = ns};
    g_hash_table_replace(datagrams->by_key, &d->key, d);
    g_queue_push_tail(&datagrams->by_age, datagram_ref(d));
    return d;
}

static void make_whole(struct datagram *d, const struct parsed *fragment, struct rdm1_span payload)
{
    uint32_t at = 0;

    parsed_ip_before(fragment, fragment->trail.count, &at);

    const uint8_t *ip = fragment->bytes.bytes + at;
    const bool ipv4 = ip[0] >> 4 == 4;
    d->header_size = ipv4 ? (ip[0] & 0xfU) * XDR_WORD : IPV6_HEADER_SIZE;
    d->length = d->header_size + payload.length;
    d->whole = g_byte_array_sized_new(d->header_size + payload.captured);
    g_byte_array_append(g_byte_array_append(d->whole, ip, d->header_size), payload.bytes, payload.captured);

    uint8_t *header = d->whole->data, *length = header + (ipv4 ? 2 : 4);
    const uint32_t declared = !ipv4 ? payload.length : d->length <= UINT16_MAX ? d->length : 0;
    length[0] = (uint8_t)(declared >> 8);
    length[1] = (uint8_t)declared;
    header[ipv4 ? 9 : 6] = fragment->trail.fragment.protocol;
    if (ipv4) {
        header[6] &= IPV4_DONT_FRAGMENT;
        header[7] = 0;
    }
}

struct datagram *datagrams_add(struct datagrams *datagrams, const struct parsed *fragment, int64_t ns,
                               bool *completes)
{
    struct datagram *d = datagram_of(datagrams, fragment, ns);
    struct rdm1_packet packet = fragment->packet;
    struct rdm1_headers headers = {packet.payload, &packet, fragment->trail.fragment};

    packet.ns = ns;
    *completes = rdm1_fragments_add(datagrams->fragments, &headers) && !d->whole;
    if (*completes) {
        make_whole(d, fragment, headers.rest);
        g_queue_push_tail(&datagrams->whole, datagram_ref(d));
    }
    datagram_ref(d);
    if (datagrams->whole.length > MAX_RECENT)
        forget_oldest(datagrams, &datagrams->whole);
    return d;
}
