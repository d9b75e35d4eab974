/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reader.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/excerpt.h"
#include "core/net/link.h"
#include "erf.h"
#include "records.h"

enum {
    SIMPLE_PACKET_DATA = 12,
    POWER_OF_TWO = 0x80,              /* a flag in if_tsresol */
    PCAP_HAS_FCS_LENGTH = 0x04000000, /* a flag in the link type of classic pcap */
};

struct interface {
    uint32_t link_type, snaplen;
    uint64_t ticks_per_second;
    int64_t offset_seconds;
    /* Timestamps below `plain_ticks` need only a multiplication by `ns_per_tick`. Both may be 0. */
    uint64_t plain_ticks, ns_per_tick;
    const char *description;
};

struct reader {
    struct source source;
    struct file_records records;
    GStringChunk *descriptions, *own_descriptions;
    GArray *interfaces;
    uint32_t first_interface; /* the index of the current section's first interface */
    /*
     * Classic pcap's file header becomes two items. This is set while the first, the section header, is
     * current.
     */
    bool in_classic_section;
    char *comment; /* of the current packet */
    GByteArray storage;
    struct pcapng_block raw, converted;
    /* Set by reader_open only. */
    char *path;
    int fd;
};

static uint64_t ticks_per_second(uint8_t resolution)
{
    uint64_t base = resolution & POWER_OF_TWO ? 2 : 10, ticks = 1;

    for (int power = resolution & ~POWER_OF_TWO; power > 0 && ticks <= UINT64_MAX / base; power--)
        ticks *= base;
    return ticks;
}

static struct interface read_interface(const struct reader *reader)
{
    GByteArray storage;
    const struct pcapng_block block = file_records_block(&reader->records, &storage);
    struct interface interface = {pcapng_get16(&block, PCAPNG_BODY),
                                  pcapng_get32(&block, PCAPNG_INTERFACE_SNAPLEN),
                                  .ticks_per_second = G_USEC_PER_SEC};

    for (struct pcapng_option option = {.next = PCAPNG_INTERFACE_OPTIONS};
         pcapng_next_option(&block, &option);) {
        if (option.code == PCAPNG_IF_TSRESOL && option.size == 1) {
            interface.ticks_per_second = ticks_per_second(*option.value);
        } else if (option.code == PCAPNG_IF_TSOFFSET && option.size == sizeof(int64_t)) {
            interface.offset_seconds = (int64_t)pcapng_get64(&block, option.offset);
        } else if (option.code == PCAPNG_IF_DESCRIPTION && !interface.description) {
            g_autofree char *text = g_strndup((const char *)option.value, option.size);
            interface.description = *text ? g_string_chunk_insert_const(reader->descriptions, text) : NULL;
        }
    }
    if (interface.offset_seconds == 0 && NS_PER_SECOND % interface.ticks_per_second == 0) {
        interface.plain_ticks = UINT32_MAX * interface.ticks_per_second;
        interface.ns_per_tick = NS_PER_SECOND / interface.ticks_per_second;
    }
    return interface;
}

static bool add_interface(struct reader *reader, GError **error)
{
    const struct file_records *records = &reader->records;

    if (reader->interfaces->len == FILE_MAX_INTERFACES)
        return file_buffer_damaged(&records->buffer, "it has more than the limit of 65536 interfaces", error);

    struct interface interface =
        records->ns_per_tick
            ? (struct interface){.link_type = (uint16_t)file_records_get32(records, PCAP_LINK_TYPE)}
            : read_interface(reader);
    g_array_append_val(reader->interfaces, interface);
    return true;
}

static struct interface *interface_of(const struct reader *reader, uint32_t id)
{
    return id < reader->interfaces->len - reader->first_interface
               ? &g_array_index(reader->interfaces, struct interface, reader->first_interface + id)
               : NULL;
}

/* Returns the timestamp at this offset of the current block, in nanoseconds since 1970. */
static inline int64_t time_at(const struct file_records *records, const struct interface *interface,
                              size_t offset)
{
    uint64_t ticks =
        (uint64_t)file_records_get32(records, offset) << 32 | file_records_get32(records, offset + 4);

    if (ticks < interface->plain_ticks)
        return (int64_t)(ticks * interface->ns_per_tick);

    uint64_t seconds = ticks / interface->ticks_per_second;
    double fraction =
        (double)(ticks % interface->ticks_per_second) * (1e9 / (double)interface->ticks_per_second);
    return rdm1_time((int64_t)(seconds + (uint64_t)interface->offset_seconds), (int64_t)fraction);
}

/* Returns false if the statistics block is too short, or its interface is not described. */
static bool read_statistics(struct reader *reader)
{
    const struct file_records *records = &reader->records;
    struct rdm1_statistics *statistics = &reader->source.statistics;
    const struct pcapng_block block = file_records_block(records, &reader->storage);
    uint32_t id = file_records_get32(records, PCAPNG_BODY);
    const struct interface *interface = interface_of(reader, id);

    if (!interface || records->size < PCAPNG_STATISTICS_OPTIONS + PCAPNG_TRAILER_SIZE)
        return false;
    *statistics = (struct rdm1_statistics){time_at(records, interface, PCAPNG_PACKET_TIME),
                                           .interface = reader->first_interface + id};
    for (struct pcapng_option option = {.next = PCAPNG_STATISTICS_OPTIONS};
         pcapng_next_option(&block, &option);) {
        if (option.code == PCAPNG_OPT_COMMENT) {
            g_autofree char *comment = g_strndup((const char *)option.value, option.size);
            rdm1_statistics_comment(statistics, comment);
        } else if (option.size == sizeof(uint64_t) && option.code == PCAPNG_ISB_START) {
            statistics->start_ns = time_at(records, interface, option.offset);
        } else if (option.size == sizeof(uint64_t)) {
            rdm1_statistics_set(statistics, option.code, pcapng_get64(&block, option.offset));
        }
    }
    return true;
}

static void read_packet_options(struct reader *reader, size_t options)
{
    const struct pcapng_block block = file_records_block(&reader->records, &reader->storage);
    struct rdm1_captured *packet = &reader->source.packet;

    for (struct pcapng_option option = {.next = options}; pcapng_next_option(&block, &option);) {
        if (option.code == PCAPNG_EPB_DROPCOUNT && option.size == sizeof(uint64_t) && packet->dropped == 0) {
            packet->dropped = pcapng_get64(&block, option.offset);
        } else if (option.code == PCAPNG_OPT_COMMENT && !packet->excerpt) {
            g_free(reader->comment);
            reader->comment = g_strndup((const char *)option.value, option.size);
            packet->excerpt = g_str_has_prefix(reader->comment, RDM1_EXCERPT_PREFIX) ? reader->comment : NULL;
        }
    }
}

static void read_classic(const struct file_records *records, struct rdm1_captured *packet)
{
    packet->bytes = (struct rdm1_span){records->bytes + PCAP_DATA, file_records_get32(records, PCAP_CAPTURED),
                                       file_records_get32(records, PCAP_LENGTH)};
    packet->ns = rdm1_time(file_records_get32(records, 0),
                           (int64_t)file_records_get32(records, 4) * records->ns_per_tick);
}

/* A simple packet block has no timestamp, so the packet gets the time of the previous packet. */
static void read_simple(const struct file_records *records, const struct interface *interface,
                        struct rdm1_captured *packet)
{
    uint32_t length = file_records_get32(records, PCAPNG_BODY);
    uint32_t captured = MIN(length, records->size - SIMPLE_PACKET_DATA - PCAPNG_TRAILER_SIZE);

    if (interface->snaplen != 0)
        captured = MIN(captured, interface->snaplen);
    packet->bytes = (struct rdm1_span){records->bytes + SIMPLE_PACKET_DATA, captured, length};
}

static void read_enhanced(struct reader *reader, const struct interface *interface)
{
    const struct file_records *records = &reader->records;
    struct rdm1_captured *packet = &reader->source.packet;
    uint32_t captured = file_records_get32(records, PCAPNG_PACKET_CAPTURED);
    size_t options = PCAPNG_PACKET_DATA + pcapng_padded(captured);

    packet->bytes = (struct rdm1_span){records->bytes + PCAPNG_PACKET_DATA, captured,
                                       file_records_get32(records, PCAPNG_PACKET_LENGTH)};
    packet->ns = time_at(records, interface, PCAPNG_PACKET_TIME);
    if (records->size > options + PCAPNG_TRAILER_SIZE && records->type == PCAPNG_PACKET)
        read_packet_options(reader, options);
}

static void read_erf_header(const struct file_records *records, struct rdm1_captured *packet)
{
    packet->dropped = MAX(packet->dropped, rdm1_link_loss(LINKTYPE_ERF, packet->bytes));
    /* ibdump writes classic pcap, whose timestamps are coarser than those in the ERF headers. */
    if (records->ns_per_tick && packet->bytes.captured >= ERF_HEADER_SIZE) {
        int64_t seconds = 0, ns = 0;
        erf_time(packet->bytes.bytes, &seconds, &ns);
        packet->ns = rdm1_time(seconds, ns);
    }
}

static uint32_t interface_id(const struct file_records *records)
{
    if (records->ns_per_tick || records->type == PCAPNG_SIMPLE_PACKET)
        return 0;

    /* In the obsolete packet block, the id is the first half of the word. */
    uint32_t word = file_records_get32(records, PCAPNG_BODY);
    bool little_endian = records->swapped != (G_BYTE_ORDER == G_LITTLE_ENDIAN);
    return records->type == PCAPNG_PACKET ? word : little_endian ? (uint16_t)word : word >> 16;
}

static bool read_packet(struct reader *reader, GError **error)
{
    const struct file_records *records = &reader->records;
    struct rdm1_captured *packet = &reader->source.packet;
    uint32_t id = interface_id(records);
    const struct interface *interface = interface_of(reader, id);

    if (!interface)
        return file_buffer_damaged(&records->buffer, "a packet is on an interface that is not described",
                                   error);
    packet->dropped = 0;
    packet->excerpt = NULL;
    if (records->ns_per_tick)
        read_classic(records, packet);
    else if (records->type == PCAPNG_SIMPLE_PACKET)
        read_simple(records, interface, packet);
    else
        read_enhanced(reader, interface);
    if (interface->link_type == LINKTYPE_ERF)
        read_erf_header(records, packet);
    packet->bytes.length = MAX(packet->bytes.length, packet->bytes.captured);
    packet->link_type = interface->link_type;
    packet->interface = reader->first_interface + id;
    packet->description = interface->description;
    return true;
}

/* Wireshark gives a frame number to a journal entry, a system call event and a custom block. */
static bool has_frame_number(uint32_t type)
{
    return type == 0x9 || type == 0x204 || type == 0x216 || type == 0x221 || type == 0xbad ||
           type == 0x40000bad;
}

static enum source_item reader_next(struct source *source, GError **error)
{
    struct reader *reader = (struct reader *)source;
    struct file_records *records = &reader->records;

    if (reader->in_classic_section) {
        reader->in_classic_section = false;
        return SOURCE_OTHER_BLOCK;
    }
    if (!file_records_next(records, error))
        return records->buffer.idle && !*error ? SOURCE_IDLE : SOURCE_END;

    const uint32_t type = records->type;
    if (type == PCAPNG_PACKET || type == PCAPNG_SIMPLE_PACKET || type == PCAPNG_OBSOLETE_PACKET)
        return read_packet(reader, error) ? SOURCE_PACKET : SOURCE_END;
    if (has_frame_number(type)) {
        source->packet =
            (struct rdm1_captured){{records->bytes, 0, 0}, source->packet.ns, .link_type = LINKTYPE_ETHERNET};
        return SOURCE_PACKET;
    }
    if (type == PCAPNG_STATISTICS && read_statistics(reader))
        return SOURCE_STATISTICS;
    if (type == PCAPNG_INTERFACE && !add_interface(reader, error))
        return SOURCE_END;
    if (type == PCAPNG_SECTION)
        reader->first_interface = reader->interfaces->len;
    reader->in_classic_section = records->ns_per_tick != 0;
    return SOURCE_OTHER_BLOCK;
}

static void convert_file_header(const struct file_records *records, struct pcapng_block *block)
{
    const uint32_t link = file_records_get32(records, PCAP_LINK_TYPE);
    const uint8_t nanoseconds = 9, fcs_bits = (uint8_t)((link >> 28) * 16);

    pcapng_begin_interface(block, (uint16_t)link, file_records_get32(records, PCAP_SNAPLEN));
    pcapng_put_option(block, PCAPNG_IF_TSRESOL, &nanoseconds, 1);
    if (link & PCAP_HAS_FCS_LENGTH)
        pcapng_put_option(block, PCAPNG_IF_FCSLEN, &fcs_bits, 1);
    pcapng_end_options(block);
}

/*
 * The block gets the record's original time and lengths. For ERF it gets the time of the ERF header, which is
 * more precise.
 */
static void convert_record(const struct file_records *records, const struct rdm1_captured *packet,
                           struct pcapng_block *block)
{
    const uint64_t time = file_records_get32(records, 0) * NS_PER_SECOND +
                          (uint64_t)file_records_get32(records, 4) * records->ns_per_tick;

    pcapng_begin_packet(block, 0, packet->link_type == LINKTYPE_ERF ? (uint64_t)packet->ns : time,
                        (struct rdm1_span){records->bytes + PCAP_DATA,
                                           file_records_get32(records, PCAP_CAPTURED),
                                           file_records_get32(records, PCAP_LENGTH)});
}

static const struct pcapng_block *reader_block(struct source *source)
{
    struct reader *reader = (struct reader *)source;
    const struct file_records *records = &reader->records;

    if (!records->ns_per_tick) {
        reader->raw = file_records_block(records, &reader->storage);
        return &reader->raw;
    }
    reader->converted.swapped = records->swapped;
    if (reader->in_classic_section)
        pcapng_begin_section(&reader->converted);
    else if (records->type == PCAPNG_INTERFACE)
        convert_file_header(records, &reader->converted);
    else
        convert_record(records, &source->packet, &reader->converted);
    pcapng_end(&reader->converted);
    return &reader->converted;
}

static void reader_close(struct source *source)
{
    struct reader *reader = (struct reader *)source;

    if (reader->path)
        close(reader->fd);
    file_buffer_clear(&reader->records.buffer);
    pcapng_block_clear(&reader->converted);
    g_array_unref(reader->interfaces);
    g_clear_pointer(&reader->own_descriptions, g_string_chunk_free);
    g_free(reader->comment);
    g_free(reader->path);
    g_free(reader);
}

struct source *reader_new(const struct file_stream *stream, GStringChunk *descriptions)
{
    struct reader *reader = g_new0(struct reader, 1);

    reader->source = (struct source){.next = reader_next, .block = reader_block, .close = reader_close};
    reader->records.buffer.stream = *stream;
    reader->own_descriptions = descriptions ? NULL : g_string_chunk_new(256);
    reader->descriptions = descriptions ? descriptions : reader->own_descriptions;
    reader->interfaces = g_array_new(FALSE, FALSE, sizeof(struct interface));
    return &reader->source;
}

static ssize_t read_file(void *reader, void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(read(((const struct reader *)reader)->fd, bytes, size));
}

struct source *reader_open(const char *path, GError **error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        g_set_error(error, FILE_ERROR, FILE_ERROR_UNREADABLE, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }

    struct reader *reader = (struct reader *)reader_new(&(struct file_stream){0}, NULL);
    reader->path = g_strdup(path);
    reader->fd = fd;
    reader->records.buffer.stream = (struct file_stream){reader->path, read_file, reader};
    return &reader->source;
}

uint64_t reader_offset(const struct source *source)
{
    return ((const struct reader *)source)->records.buffer.offset;
}

bool reader_is_between_blocks(const struct source *source)
{
    const struct file_buffer *buffer = &((const struct reader *)source)->records.buffer;

    return buffer->start == buffer->end && !buffer->inflater;
}
