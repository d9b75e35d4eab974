/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "editor.h"

#include "datagrams.h"
#include "locate/locator.h"

enum {
    /* The depth limit for a fragmented tunnel packet that itself carries fragments. */
    MAX_NESTED_DATAGRAMS = 4
};

enum item_state {
    ITEM_OTHER,
    ITEM_EDITED,
    ITEM_WAITING,
};

struct item {
    GList link;
    enum item_state state;
    size_t size;
    struct origin origin;
    struct rdm1_captured packet;
    max_align_t bytes[];
};

struct editor {
    struct edit edit;
    struct editor_sink sink;
    struct locator *locator;
    struct datagrams *datagrams;
    GQueue items; /* the held items in order; the first is still waiting */
    size_t held_bytes;
    uint64_t overflows;
    int64_t ns;
    struct parsed current; /* the packet between editor_begin and editor_end */
    GByteArray *contents, *scratch;
};

struct editor *editor_new(const struct edit *edit, const struct editor_sink *sink)
{
    struct editor *e = g_new(struct editor, 1);

    *e = (struct editor){*edit, *sink, .datagrams = datagrams_new(), .contents = g_byte_array_sized_new(1),
                         .scratch = g_byte_array_sized_new(1)};
    e->locator = locator_new(&e->edit.fields);
    return e;
}

static void drop_first(struct editor *e)
{
    struct item *item = g_queue_pop_head_link(&e->items)->data;

    e->held_bytes -= item->size;
    origin_clear(&item->origin);
    g_free((char *)item->packet.excerpt);
    g_free(item);
}

void editor_free(struct editor *e)
{
    while (e->items.head)
        drop_first(e);
    datagrams_free(e->datagrams);
    locator_free(e->locator);
    g_byte_array_unref(e->contents);
    g_byte_array_unref(e->scratch);
    g_free(e);
}

struct rdm1_listener editor_attach(struct editor *e, struct rdm1_options *options)
{
    return locator_attach(e->locator, options);
}

static void parse_datagram(struct parsed *parsed, const struct datagram *d)
{
    parse_packet(parsed, RDM1_LINK_RAW, (struct rdm1_span){d->whole->data, d->whole->len, d->length});
}

static void find_place(struct editor *e, struct place *place, const struct parsed *parsed, uint32_t frame)
{
    locator_place(e->locator, place, parsed && parsed->result == RDM1_NEXT_PAYLOAD ? &parsed->packet : NULL,
                  frame);
}

/*
 * Returns the fragment's datagram. If the fragment completes the datagram, also sets the datagram's origin.
 */
static struct datagram *take_fragment(struct editor *e, const struct parsed *fragment, uint32_t frame)
{
    bool completes = false;
    struct datagram *outermost = datagrams_add(e->datagrams, fragment, e->ns, &completes), *d = outermost;
    struct parsed whole;

    for (int depth = 1; completes && d->whole; depth++) {
        parse_datagram(&whole, d);
        if (whole.result != RDM1_NEXT_FRAGMENT || depth == MAX_NESTED_DATAGRAMS) {
            find_place(e, &d->origin.place, &whole, frame);
            locator_hold(&d->origin.place, whole.packet.payload.bytes);
            return outermost;
        }

        struct datagram *inner = datagrams_add(e->datagrams, &whole, e->ns, &completes);
        /*
         * The inner fragment duplicates part of a reassembled datagram, possibly this one. Drop the reference
         * to avoid a cycle.
         */
        if (inner->whole && !completes)
            origin_clear(&(struct origin){.datagram = inner});
        else
            d = d->origin.datagram = inner;
    }
    find_place(e, &(struct place){0}, NULL, frame);
    return outermost;
}

static bool waits(const struct editor *e, const struct origin *origin, int64_t since)
{
    for (; origin->datagram; origin = &origin->datagram->origin)
        if (origin->datagram->edited || !origin->datagram->whole)
            return datagram_waits(origin->datagram, e->ns);
    return locator_waits(&origin->place, ABS(e->ns - since));
}

static struct contents part_of(const struct datagram *d, const struct parsed *fragment)
{
    if (!d || !d->edited || d->edited->len == 0)
        return (struct contents){.origin = d && d->edited ? CONTENTS_OF_DROPPED_DATAGRAM
                                                          : CONTENTS_OF_PARTIAL_DATAGRAM};

    const struct rdm1_span part =
        rdm1_span_after((struct rdm1_span){d->edited->data, d->edited->len, d->length},
                        d->header_size + fragment->trail.fragment.offset);
    return (struct contents){part.bytes, MIN(part.captured, fragment->packet.payload.captured),
                             CONTENTS_OF_DATAGRAM};
}

/*
 * Applies the edit to one packet. If the packet is a fragment of a complete datagram, that datagram must
 * already be edited.
 */
static struct rdm1_span apply(struct editor *e, const struct parsed *parsed, const struct origin *origin)
{
    struct contents contents;

    if (parsed->result == RDM1_NEXT_FRAGMENT) {
        contents = part_of(origin->datagram, parsed);
    } else {
        if (e->contents->len < origin->place.payload.captured)
            g_byte_array_set_size(e->contents, origin->place.payload.captured);
        contents = (struct contents){
            e->contents->data, locator_write(e->locator, &origin->place, e->contents->data), CONTENTS_OWN};
    }
    return e->edit.packet(e->edit.context, parsed, &contents, e->scratch);
}

static bool is_unedited(const struct datagram *d)
{
    return d && d->whole && !d->edited;
}

/* Edits the datagrams from the innermost outwards, and then the packet. */
static struct rdm1_span edit_packet(struct editor *e, const struct parsed *parsed,
                                    const struct origin *origin)
{
    while (is_unedited(origin->datagram)) {
        struct datagram *d = origin->datagram;
        struct parsed whole;

        while (is_unedited(d->origin.datagram))
            d = d->origin.datagram;
        parse_datagram(&whole, d);

        const struct rdm1_span edited = apply(e, &whole, &d->origin);
        d->edited = g_byte_array_append(g_byte_array_new(), edited.bytes, edited.captured);
        origin_clear(&d->origin);
    }
    return apply(e, parsed, origin);
}

static struct item *push(struct editor *e, enum item_state state, const void *bytes, size_t size)
{
    struct item *item = g_malloc(sizeof *item + size);

    *item = (struct item){{.data = item}, state, .size = sizeof *item + size};
    memcpy(item->bytes, bytes, size);
    e->held_bytes += item->size;
    g_queue_push_tail_link(&e->items, &item->link);
    return item;
}

static struct item *push_packet(struct editor *e, enum item_state state, const struct rdm1_captured *packet)
{
    struct item *item = push(e, state, packet->bytes.bytes, packet->bytes.captured);

    item->packet = *packet;
    item->packet.excerpt = g_strdup(packet->excerpt);
    item->packet.bytes.bytes = (const uint8_t *)item->bytes;
    return item;
}

static void release(struct editor *e, bool all)
{
    for (struct item *item; (item = g_queue_peek_head(&e->items)); drop_first(e)) {
        if (item->state == ITEM_WAITING) {
            struct parsed parsed;

            if (!all && ABS(e->ns - item->packet.ns) < e->edit.max_wait_ns &&
                waits(e, &item->origin, item->packet.ns)) {
                if (e->held_bytes <= e->edit.max_held_bytes)
                    return;
                e->overflows++;
            }
            parse_packet(&parsed, item->packet.link_type, item->packet.bytes);
            item->packet.bytes = edit_packet(e, &parsed, &item->origin);
        }
        if (item->state == ITEM_OTHER)
            e->sink.other(e->sink.context, item->bytes);
        else
            e->sink.packet(e->sink.context, &item->packet);
    }
}

void editor_begin(struct editor *e, struct rdm1_captured *packet)
{
    parse_packet(&e->current, packet->link_type, packet->bytes);
    packet->unwrapped = e->current.result == RDM1_NEXT_PAYLOAD ? &e->current.packet : NULL;
}

void editor_end(struct editor *e, const struct rdm1_captured *captured)
{
    const struct parsed *parsed = &e->current;
    struct rdm1_captured packet = *captured;
    struct origin origin = {0};

    e->ns = packet.ns;
    packet.unwrapped = NULL;
    if (parsed->result == RDM1_NEXT_FRAGMENT)
        origin.datagram = take_fragment(e, parsed, packet.frame);
    else
        find_place(e, &origin.place, parsed, packet.frame);

    /*
     * While an earlier packet is held, an unclassified payload may be a later part of that packet's message,
     * so hold it too.
     */
    if (waits(e, &origin, e->ns) ||
        (e->items.head && (origin.datagram || locator_is_unread(&origin.place)))) {
        struct item *item = push_packet(e, ITEM_WAITING, &packet);

        item->origin = origin;
        locator_hold(&item->origin.place, item->packet.bytes.bytes + parsed_payload_at(parsed));
    } else {
        packet.bytes = edit_packet(e, parsed, &origin);
        origin_clear(&origin);
        if (e->items.head)
            push_packet(e, ITEM_EDITED, &packet);
        else
            e->sink.packet(e->sink.context, &packet);
    }
    if (e->items.head)
        release(e, false);
    locator_forget(e->locator, e->items.length);
}

void editor_add_other(struct editor *e, const void *item, size_t size)
{
    if (!e->items.head) {
        e->sink.other(e->sink.context, item);
        return;
    }
    push(e, ITEM_OTHER, item, size);
    release(e, false);
}

int64_t editor_advance(struct editor *e, int64_t ns)
{
    e->ns = ns;
    release(e, false);

    const struct item *first = g_queue_peek_head(&e->items);
    return first ? MIN(ns, first->packet.ns - 1) : ns;
}

void editor_flush(struct editor *e)
{
    release(e, true);
}

uint64_t editor_overflows(const struct editor *e)
{
    return e->overflows;
}
