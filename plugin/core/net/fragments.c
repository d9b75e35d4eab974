/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fragments.h"

/* IP IDs are reused, so an incomplete datagram expires before a later one can have its ID. */
#define LIFETIME (2 * RDM1_SECOND)

enum {
    MAX_DATAGRAM = 65535
};

struct piece {
    uint32_t offset, captured, length;
    uint8_t bytes[];
};

struct datagram {
    struct rdm1_ends key; /* the hosts, with the IP ID and the protocol in place of ports */
    GList link;
    GPtrArray *pieces; /* sorted by offset */
    uint32_t length;   /* 0 until the last fragment has come */
    size_t size;
    int64_t ns;
};

struct rdm1_fragments {
    GHashTable *datagrams;
    GQueue by_age;
    size_t size;
    GByteArray *whole;
};

static void datagram_free(gpointer datagram)
{
    g_ptr_array_unref(((struct datagram *)datagram)->pieces);
    g_free(datagram);
}

struct rdm1_fragments *rdm1_fragments_new(void)
{
    struct rdm1_fragments *f = g_new0(struct rdm1_fragments, 1);

    f->datagrams = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, datagram_free);
    f->whole = g_byte_array_new();
    return f;
}

void rdm1_fragments_free(struct rdm1_fragments *f)
{
    g_hash_table_unref(f->datagrams);
    g_byte_array_unref(f->whole);
    g_free(f);
}

static void forget(struct rdm1_fragments *f, struct datagram *d)
{
    f->size -= d->size;
    g_queue_unlink(&f->by_age, &d->link);
    g_hash_table_remove(f->datagrams, &d->key);
}

static struct datagram *datagram_of(struct rdm1_fragments *f, const struct rdm1_headers *h)
{
    struct rdm1_ends key = h->packet->ends;

    for (struct datagram *oldest; (oldest = g_queue_peek_head(&f->by_age)); forget(f, oldest))
        if (f->size <= RDM1_MAX_FRAGMENT_BYTES && ABS(h->packet->ns - oldest->ns) <= LIFETIME)
            break;
    key.end[0].port = h->packet->ip_id;
    key.end[1].port = h->fragment.protocol;

    struct datagram *d = g_hash_table_lookup(f->datagrams, &key);
    if (d)
        return d;
    d = g_new(struct datagram, 1);
    *d = (struct datagram){
        key, {.data = d}, g_ptr_array_new_with_free_func(g_free), .size = 2 * sizeof *d, .ns = h->packet->ns};
    f->size += d->size;
    g_hash_table_insert(f->datagrams, &d->key, d);
    g_queue_push_tail_link(&f->by_age, &d->link);
    return d;
}

static const struct piece *piece_at(const struct datagram *d, guint index)
{
    return d->pieces->pdata[index];
}

static void insert(struct rdm1_fragments *f, struct datagram *d, uint32_t offset, struct rdm1_span bytes)
{
    guint at = d->pieces->len;

    while (at > 0 && piece_at(d, at - 1)->offset > offset)
        at--;
    if (at > 0 && piece_at(d, at - 1)->offset == offset && piece_at(d, at - 1)->length >= bytes.length)
        return;

    struct piece *piece = g_malloc(sizeof *piece + bytes.captured);
    *piece = (struct piece){offset, bytes.captured, bytes.length};
    memcpy(piece->bytes, bytes.bytes, bytes.captured);
    g_ptr_array_insert(d->pieces, (gint)at, piece);
    d->size += 4 * sizeof *piece + bytes.captured;
    f->size += 4 * sizeof *piece + bytes.captured;
}

static bool is_whole(const struct datagram *d)
{
    uint32_t end = 0;

    for (guint i = 0; d->length > 0 && i < d->pieces->len && piece_at(d, i)->offset <= end; i++)
        end = MAX(end, piece_at(d, i)->offset + piece_at(d, i)->length);
    return d->length > 0 && end >= d->length;
}

static struct rdm1_span join(const struct datagram *d, GByteArray *whole)
{
    g_byte_array_set_size(whole, 0);
    for (guint i = 0; i < d->pieces->len && piece_at(d, i)->offset <= whole->len; i++) {
        const struct piece *piece = piece_at(d, i);
        uint32_t overlap = MIN(whole->len - piece->offset, piece->captured);
        g_byte_array_append(whole, piece->bytes + overlap, piece->captured - overlap);
    }
    return (struct rdm1_span){whole->data, MIN(whole->len, d->length), d->length};
}

bool rdm1_fragments_add(struct rdm1_fragments *f, struct rdm1_headers *h)
{
    if (h->rest.length == 0 || (uint64_t)h->fragment.offset + h->rest.length > MAX_DATAGRAM)
        return false;

    struct datagram *d = datagram_of(f, h);
    insert(f, d, h->fragment.offset, h->rest);
    if (!h->fragment.more)
        d->length = h->fragment.offset + h->rest.length;

    bool whole = is_whole(d);
    if (whole)
        h->rest = join(d, f->whole);
    if (whole || d->pieces->len >= RDM1_MAX_FRAGMENTS)
        forget(f, d);
    return whole;
}
