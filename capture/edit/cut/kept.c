/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "kept.h"

#include "file/reader.h"

struct interface {
    uint64_t kept, left_out; /* packets */
    uint64_t carried;        /* the drop counts of packets that were left out, for the next that is kept */
};

struct kept {
    struct source source;
    struct source *reader;
    const struct selection *selection;
    uint64_t items, number;
    GArray *interfaces;
    bool has_packet;
    /* The reader's current item, if a statistics block has been given ahead of it. */
    bool is_postponed;
    enum source_item postponed;
    /*
     * A statistics block that is given only if a kept block follows. In a long stretch without kept packets
     * or drops, each takes the place of the one before.
     */
    bool holds;
    struct rdm1_statistics held;
    struct pcapng_block held_block;

    const struct pcapng_block *current;
    struct pcapng_block built;
    char *comment;
};

static struct interface *interface_at(struct kept *k, uint32_t id)
{
    if (id >= k->interfaces->len)
        g_array_set_size(k->interfaces, id + 1);
    return &g_array_index(k->interfaces, struct interface, id);
}

static bool is_packet_count(uint16_t code)
{
    return code == RDM1_ISB_IFRECV || code == RDM1_ISB_FILTERACCEPT || code == RDM1_ISB_USRDELIV;
}

/* The counts go down by the packets that were left out, or the file would seem to have lost those. */
static void hold_statistics(struct kept *k)
{
    const struct pcapng_block *in = source_block(k->reader);
    struct pcapng_block *out = &k->held_block;
    const uint64_t left_out = interface_at(k, k->reader->statistics.interface)->left_out;

    k->holds = true;
    k->held = k->reader->statistics;
    out->swapped = in->swapped;
    pcapng_begin(out, PCAPNG_STATISTICS);
    for (size_t at = PCAPNG_BODY; at < PCAPNG_STATISTICS_OPTIONS; at += sizeof(uint32_t))
        pcapng_put32(out, pcapng_get32(in, at));
    for (struct pcapng_option option = {.next = PCAPNG_STATISTICS_OPTIONS};
         pcapng_next_option(in, &option);) {
        if (!is_packet_count(option.code) || option.size != sizeof(uint64_t)) {
            pcapng_put_option(out, option.code, option.value, option.size);
            continue;
        }

        const uint64_t count = pcapng_get64(in, option.offset);
        rdm1_statistics_set(&k->held, option.code, count - MIN(count, left_out));
        pcapng_put_count_option(out, option.code, count - MIN(count, left_out));
    }
    pcapng_end_options(out);
    pcapng_end(out);
}

/* A block with news is given, and so is the one before it, which dates that news. */
static bool has_news(const struct kept *k)
{
    const struct rdm1_statistics *s = &k->reader->statistics, *before = &k->held;

    return s->interface != before->interface || s->present != before->present ||
           s->start_ns != before->start_ns ||
           s->counters[RDM1_ISB_IFDROP] != before->counters[RDM1_ISB_IFDROP] ||
           s->counters[RDM1_ISB_OSDROP] != before->counters[RDM1_ISB_OSDROP] || s->ended_early ||
           s->port_counters[0] || s->ns < before->ns;
}

static enum source_item give_held(struct kept *k)
{
    k->holds = false;
    k->source.statistics = k->held;
    k->current = &k->held_block;
    return SOURCE_STATISTICS;
}

/* Puts the interface and the time of a packet's block. A simple packet block has neither. */
static void put_origin(struct pcapng_block *out, const struct pcapng_block *in)
{
    const uint32_t type = pcapng_get32(in, 0);
    const bool simple = type == PCAPNG_SIMPLE_PACKET;

    pcapng_put32(out, simple                  ? 0
                      : type == PCAPNG_PACKET ? pcapng_get32(in, PCAPNG_BODY)
                                              : pcapng_get16(in, PCAPNG_BODY));
    pcapng_put32(out, simple ? 0 : pcapng_get32(in, PCAPNG_PACKET_TIME));
    pcapng_put32(out, simple ? 0 : pcapng_get32(in, PCAPNG_PACKET_TIME + sizeof(uint32_t)));
}

/* The last packet says how long the recording went on. If it is left out, a statistics block must. */
static void hold_end(struct kept *k)
{
    const struct pcapng_block *in = source_block(k->reader);
    struct pcapng_block *out = &k->held_block;
    const uint64_t packets = interface_at(k, k->reader->packet.interface)->kept;

    k->holds = true;
    k->held = (struct rdm1_statistics){k->reader->packet.ns, .interface = k->reader->packet.interface};
    rdm1_statistics_set(&k->held, RDM1_ISB_USRDELIV, packets);
    out->swapped = in->swapped;
    pcapng_begin(out, PCAPNG_STATISTICS);
    put_origin(out, in);
    pcapng_put_count_option(out, RDM1_ISB_USRDELIV, packets);
    pcapng_end_options(out);
    pcapng_end(out);
}

static bool is_excerpt_comment(const struct pcapng_option *option)
{
    const size_t size = strlen(RDM1_EXCERPT_PREFIX);

    return option->code == PCAPNG_OPT_COMMENT && option->size >= size &&
           memcmp(option->value, RDM1_EXCERPT_PREFIX, size) == 0;
}

/* Only an enhanced packet block has room for options, so a block of another kind becomes one. */
static void build_packet(struct kept *k)
{
    const struct pcapng_block *in = source_block(k->reader);
    const struct rdm1_captured *packet = &k->source.packet;
    struct pcapng_block *out = &k->built;
    const uint32_t type = pcapng_get32(in, 0);

    out->swapped = in->swapped;
    pcapng_begin(out, PCAPNG_PACKET);
    put_origin(out, in);
    pcapng_put_packet(out, packet->bytes);
    pcapng_put_text_option(out, PCAPNG_OPT_COMMENT, packet->excerpt);
    if (packet->dropped > 0)
        pcapng_put_count_option(out, PCAPNG_EPB_DROPCOUNT, packet->dropped);
    for (struct pcapng_option option = {.next = PCAPNG_PACKET_DATA + pcapng_padded(packet->bytes.captured)};
         type != PCAPNG_SIMPLE_PACKET && pcapng_next_option(in, &option);)
        if (!is_excerpt_comment(&option) && option.code != PCAPNG_EPB_DROPCOUNT)
            pcapng_put_option(out, option.code, option.value, option.size);
    pcapng_end_options(out);
    pcapng_end(out);
    k->current = out;
}

static enum source_item give(struct kept *k, enum source_item item)
{
    k->current = NULL;
    if (item == SOURCE_STATISTICS) {
        hold_statistics(k);
        return give_held(k);
    }
    if (item != SOURCE_PACKET)
        return item;

    const struct rdm1_captured *packet = &k->reader->packet;
    struct interface *interface = interface_at(k, packet->interface);
    g_free(k->comment);
    k->comment = comments_text(k->selection->comments, k->number, !k->has_packet, packet->excerpt);
    k->has_packet = true;
    k->source.packet = *packet;
    k->source.packet.excerpt = k->comment;
    k->source.packet.dropped += MIN(interface->carried, INT64_MAX);
    if (k->comment || packet->excerpt || interface->carried > 0)
        build_packet(k);
    interface->kept++;
    interface->carried = 0;
    return item;
}

/* Returns whether the reader's item is left out, or held. */
static bool passes_over(struct kept *k, enum source_item item)
{
    if (item == SOURCE_STATISTICS && !has_news(k)) {
        hold_statistics(k);
        return true;
    }
    if (item == SOURCE_OTHER_BLOCK)
        return pcapng_get32(source_block(k->reader), 0) == PCAPNG_PADDING;
    if (item != SOURCE_PACKET || selection_has(k->selection, ++k->number))
        return false;

    struct interface *interface = interface_at(k, k->reader->packet.interface);
    interface->left_out += k->reader->packet.bytes.length > 0;
    interface->carried += MIN(k->reader->packet.dropped, UINT32_MAX);
    if (k->number == k->selection->packets && k->selection->ends_with_packet &&
        k->reader->packet.bytes.length > 0)
        hold_end(k);
    return true;
}

static enum source_item kept_next(struct source *source, GError **error)
{
    struct kept *k = (struct kept *)source;
    enum source_item item = k->postponed;

    if (!k->is_postponed) {
        do
            item = k->items++ < k->selection->items ? source_next(k->reader, error) : SOURCE_END;
        while (passes_over(k, item));
    }
    if (item == SOURCE_END && k->items <= k->selection->items && !*error)
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "IN changed while it was being read");
    k->is_postponed = k->holds && !*error;
    k->postponed = item;
    return k->is_postponed ? give_held(k) : give(k, item);
}

static const struct pcapng_block *kept_block(struct source *source)
{
    const struct kept *k = (const struct kept *)source;

    return k->current ? k->current : source_block(k->reader);
}

static void kept_close(struct source *source)
{
    struct kept *k = (struct kept *)source;

    source_close(k->reader);
    g_array_unref(k->interfaces);
    pcapng_block_clear(&k->held_block);
    pcapng_block_clear(&k->built);
    g_free(k->comment);
    g_free(k);
}

struct source *kept_open(const char *path, const struct selection *selection, GError **error)
{
    struct source *reader = reader_open(path, error);

    if (!reader)
        return NULL;

    struct kept *k = g_new0(struct kept, 1);
    k->source = (struct source){.next = kept_next, .block = kept_block, .close = kept_close};
    k->reader = reader;
    k->selection = selection;
    k->interfaces = g_array_new(FALSE, TRUE, sizeof(struct interface));
    return &k->source;
}
