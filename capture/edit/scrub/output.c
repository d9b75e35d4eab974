/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output.h"

#include "metadata.h"

enum {
    NANOSECONDS = 9,
};

/* An interface or statistics block, queued in the editor between the packets. */
struct pending_block {
    uint32_t type;
    struct rdm1_statistics statistics;
    bool closing;
    uint16_t link_type;
    uint32_t snaplen;
    uint8_t fcs_bits;
    char texts[]; /* the description or the comments, each ending in NUL, followed by an empty string */
};

struct interface {
    bool described, has_record;
    uint64_t packets, left_out; /* the number of packets in IN, and the number of those that OUT omits */
    int64_t latest_ns;          /* the highest time of any of the interface's packets */
    /* The latest dropped packet, which is the latest packet of all if `last_is_left_out`. */
    struct rdm1_captured last;
    bool last_is_left_out;
};

struct scrub_output {
    struct pcapng_writer *writer;
    struct addresses *addresses;
    struct pcapng_block block;
    GArray *interfaces;
    struct scrub_counts counts;
    int64_t latest_ns; /* the highest time of any record or statistics block written */
    bool has_record, clock_stepped, failed;
};

static void write_block(struct scrub_output *o)
{
    pcapng_end_options(&o->block);
    pcapng_end(&o->block);
    o->failed |= !pcapng_write_block(o->writer, &o->block);
}

struct scrub_output *scrub_output_new(struct pcapng_writer *writer, struct addresses *addresses)
{
    struct scrub_output *o = g_new0(struct scrub_output, 1);

    o->writer = writer;
    o->addresses = addresses;
    o->interfaces = g_array_new(FALSE, TRUE, sizeof(struct interface));
    pcapng_begin_section(&o->block);
    pcapng_put_text_option(&o->block, PCAPNG_SHB_APPLICATION, "rdm1cap scrub " RDM1_VERSION);
    write_block(o);
    return o;
}

bool scrub_output_failed(const struct scrub_output *o)
{
    return o->failed;
}

static struct interface *interface_at(const struct scrub_output *o, uint32_t id)
{
    return &g_array_index(o->interfaces, struct interface, id);
}

static void write_record(struct scrub_output *o, const struct rdm1_captured *packet)
{
    interface_at(o, packet->interface)->has_record = o->has_record = true;
    o->latest_ns = MAX(o->latest_ns, packet->ns);

    g_autofree char *comment = packet->excerpt ? scrub_excerpt_comment(packet->excerpt) : NULL;
    struct rdm1_captured record = *packet;
    record.excerpt = comment;
    o->failed |= !pcapng_write_captured(o->writer, packet->interface, &record);
}

/* If the interface's latest packet was dropped, writes an empty record with its time. */
static void write_last(struct scrub_output *o, struct interface *interface)
{
    if (!interface->last_is_left_out)
        return;
    interface->last_is_left_out = false;
    interface->left_out--;
    o->counts.emptied++;
    write_record(o, &interface->last);
}

/*
 * The analysis takes the latest packet's time as the end of the recording and of every wait, so preserve that
 * time.
 */
static void write_latest(struct scrub_output *o)
{
    struct interface *latest = NULL;

    for (guint id = 0; id < o->interfaces->len; id++) {
        struct interface *interface = interface_at(o, id);

        /* After the clock has stepped back, the latest packet need not have the highest time. */
        if (o->clock_stepped)
            write_last(o, interface);
        if (interface->last_is_left_out && interface->last.ns > (latest ? latest->last.ns : o->latest_ns))
            latest = interface;
    }
    if (latest)
        write_last(o, latest);
}

/*
 * A dropped packet leaves an empty record wherever the analysis uses its time: at the start and the end of
 * the recording, as the first packet of a port, around a drop count, and around a step of the clock.
 */
static void take_packet(void *context, const struct rdm1_captured *packet)
{
    struct scrub_output *o = context;

    /* Wireshark gives frame numbers to some blocks that are not packets. */
    if (packet->bytes.length == 0 || packet->interface >= o->interfaces->len) {
        o->counts.texts++;
        return;
    }

    struct interface *interface = interface_at(o, packet->interface);
    const bool steps = packet->ns < interface->latest_ns - RDM1_ORDER_WINDOW;
    const bool marks_time = steps || packet->dropped > 0;
    o->clock_stepped |= steps;
    interface->packets++;
    if (marks_time)
        write_last(o, interface);
    interface->latest_ns = marks_time ? packet->ns : MAX(interface->latest_ns, packet->ns);
    interface->last_is_left_out = packet->bytes.captured == 0;
    if (packet->bytes.captured > 0) {
        o->counts.kept++;
        write_record(o, packet);
        return;
    }
    o->counts.dropped++;
    interface->left_out++;
    interface->last = *packet;
    interface->last.bytes.bytes = (const uint8_t *)"";
    if (marks_time || !o->has_record || (interface->described && !interface->has_record))
        write_last(o, interface);
    interface->last.excerpt = NULL;
}

static void write_interface(struct scrub_output *o, const struct pending_block *pending)
{
    const struct interface interface = {.described = *pending->texts};
    const uint8_t resolution = NANOSECONDS;

    g_array_append_val(o->interfaces, interface);
    pcapng_begin_interface(&o->block, pending->link_type, pending->snaplen);
    pcapng_put_option(&o->block, PCAPNG_IF_TSRESOL, &resolution, 1);
    pcapng_put_text_option(&o->block, PCAPNG_IF_DESCRIPTION, interface.described ? pending->texts : NULL);
    if (pending->fcs_bits)
        pcapng_put_option(&o->block, PCAPNG_IF_FCSLEN, &pending->fcs_bits, 1);
    write_block(o);
}

/* Subtracts the omitted packets from the packet counts, or the file would seem to have lost them. */
static void write_statistics(struct scrub_output *o, const struct pending_block *pending)
{
    const struct rdm1_statistics *s = &pending->statistics;
    struct interface *interface = interface_at(o, s->interface);

    /* The analysis compares a statistics block's time with that of the latest packet. */
    if (interface->last.ns > s->ns)
        write_last(o, interface);
    pcapng_begin(&o->block, PCAPNG_STATISTICS);
    pcapng_put32(&o->block, s->interface);
    pcapng_put_time(&o->block, (uint64_t)s->ns);
    for (const char *comment = pending->texts; *comment; comment += strlen(comment) + 1)
        pcapng_put_text_option(&o->block, PCAPNG_OPT_COMMENT, comment);
    if (s->start_ns != 0)
        pcapng_put_time_option(&o->block, PCAPNG_ISB_START, (uint64_t)s->start_ns);
    if (pending->closing)
        pcapng_put_time_option(&o->block, PCAPNG_ISB_END, (uint64_t)s->ns);
    for (unsigned code = RDM1_ISB_IFRECV; code < RDM1_ISB_COUNTERS_END; code++) {
        const uint64_t left_out =
            code == RDM1_ISB_IFDROP || code == RDM1_ISB_OSDROP ? 0 : interface->left_out;

        if (s->present >> code & 1)
            pcapng_put_count_option(&o->block, (uint16_t)code,
                                    s->counters[code] - MIN(s->counters[code], left_out));
    }
    write_block(o);
    /*
     * A block that counts no more packets than the file holds is itself evidence of how long the recording
     * lasted.
     */
    if ((s->present >> RDM1_ISB_USRDELIV & 1) && s->counters[RDM1_ISB_USRDELIV] <= interface->packets)
        o->latest_ns = MAX(o->latest_ns, s->ns);
}

static void take_block(void *context, const void *item)
{
    const struct pending_block *pending = item;

    (pending->type == PCAPNG_INTERFACE ? write_interface : write_statistics)(context, pending);
}

struct editor_sink scrub_output_sink(struct scrub_output *o)
{
    return (struct editor_sink){take_packet, take_block, o};
}

/* Returns the safe text of an option, or NULL if none is kept. */
static char *read_option(struct scrub_output *o, struct pending_block *pending,
                         const struct pcapng_option *option)
{
    g_autofree char *text = g_strndup((const char *)option->value, option->size);
    char *kept = NULL;

    if (pending->type == PCAPNG_STATISTICS) {
        pending->closing |= option->code == PCAPNG_ISB_END;
        if (option->code > PCAPNG_OPT_COMMENT && option->code < RDM1_ISB_COUNTERS_END)
            return NULL;
        kept = option->code == PCAPNG_OPT_COMMENT ? scrub_statistics_comment(text) : NULL;
    } else if (pending->type == PCAPNG_INTERFACE) {
        if (option->code == PCAPNG_IF_FCSLEN && option->size == 1)
            pending->fcs_bits = *option->value;
        if (option->code == PCAPNG_IF_FCSLEN || option->code == PCAPNG_IF_TSRESOL ||
            option->code == PCAPNG_IF_TSOFFSET)
            return NULL;
        kept = option->code == PCAPNG_IF_DESCRIPTION ? scrub_description(o->addresses, text) : NULL;
    }
    o->counts.texts += !kept;
    return kept;
}

void scrub_output_block(struct scrub_output *o, struct editor *editor, struct source *source,
                        enum source_item item)
{
    const struct pcapng_block *block = source_block(source);
    struct pending_block pending = {pcapng_get32(block, 0), .statistics = source->statistics};
    struct pcapng_option option = {.next = PCAPNG_SECTION_OPTIONS};

    if (item == SOURCE_STATISTICS) {
        option.next = PCAPNG_STATISTICS_OPTIONS;
    } else if (pending.type == PCAPNG_INTERFACE) {
        option.next = PCAPNG_INTERFACE_OPTIONS;
        pending.link_type = pcapng_get16(block, PCAPNG_BODY);
        pending.snaplen = pcapng_get32(block, PCAPNG_INTERFACE_SNAPLEN);
    } else if (pending.type != PCAPNG_SECTION) {
        o->counts.texts += pending.type != PCAPNG_PADDING;
        return;
    }

    const guint fixed_size = offsetof(struct pending_block, texts);
    g_autoptr(GByteArray) bytes =
        g_byte_array_set_size(g_byte_array_sized_new(sizeof pending + 1), fixed_size);
    while (pcapng_next_option(block, &option)) {
        g_autofree char *text = read_option(o, &pending, &option);

        if (text)
            g_byte_array_append(bytes, (const uint8_t *)text, (guint)strlen(text) + 1);
    }
    g_byte_array_append(bytes, (const uint8_t *)"", 1);
    memcpy(bytes->data, &pending, fixed_size);
    if (pending.type != PCAPNG_SECTION)
        editor_add_other(editor, bytes->data, bytes->len);
}

struct scrub_counts scrub_output_close(struct scrub_output *o)
{
    write_latest(o);

    const struct scrub_counts counts = o->counts;
    pcapng_block_clear(&o->block);
    g_array_unref(o->interfaces);
    g_free(o);
    return counts;
}
