/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "packets.h"

#include "erf.h"

enum {
    SIMPLE_PACKET_DATA = 12,
    EPB_DROPCOUNT = 4,
    POWER_OF_TWO = 0x80, /* in if_tsresol */
};

struct interface {
    uint32_t link_type, snaplen;
    uint64_t ticks_per_second;
    int64_t offset_seconds;
    const char *description;
};

bool file_packets_init(struct file_packets *packets, const struct file_source *source,
                       GStringChunk *descriptions, GError **error)
{
    *packets = (struct file_packets){.descriptions = descriptions,
                                     .interfaces = g_array_new(FALSE, FALSE, sizeof(struct interface))};
    return file_records_init(&packets->records, source, error);
}

void file_packets_clear(struct file_packets *packets)
{
    file_records_clear(&packets->records);
    g_array_unref(packets->interfaces);
}

static uint64_t ticks_per_second(uint8_t resolution)
{
    uint64_t base = resolution & POWER_OF_TWO ? 2 : 10, ticks = 1;

    for (int power = resolution & ~POWER_OF_TWO; power > 0 && ticks <= UINT64_MAX / base; power--)
        ticks *= base;
    return ticks;
}

static struct interface read_interface(const struct file_packets *packets)
{
    GByteArray storage;
    const struct pcapng_block block = file_records_block(&packets->records, &storage);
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
            interface.description = *text ? g_string_chunk_insert_const(packets->descriptions, text) : NULL;
        }
    }
    return interface;
}

static bool add_interface(struct file_packets *packets, GError **error)
{
    const struct file_records *records = &packets->records;

    if (packets->interfaces->len == FILE_MAX_INTERFACES)
        return file_buffer_damaged(&records->buffer, "it has more than the limit of 65536 interfaces", error);

    struct interface interface =
        records->ns_per_tick
            ? (struct interface){.link_type = (uint16_t)file_records_get32(records, PCAP_LINK_TYPE)}
            : read_interface(packets);
    g_array_append_val(packets->interfaces, interface);
    return true;
}

static struct interface *interface_of(const struct file_packets *packets, uint32_t id)
{
    return id < packets->interfaces->len - packets->first_interface
               ? &g_array_index(packets->interfaces, struct interface, packets->first_interface + id)
               : NULL;
}

/* The timestamp at this offset of the current block. */
static struct file_time time_at(const struct file_records *records, const struct interface *interface,
                                size_t offset)
{
    uint64_t ticks =
        (uint64_t)file_records_get32(records, offset) << 32 | file_records_get32(records, offset + 4);
    uint64_t seconds = 0, fraction = 0;

    /* Division by a constant is many times faster. */
    if (interface->ticks_per_second == NS_PER_SECOND) {
        seconds = ticks / NS_PER_SECOND;
        fraction = ticks % NS_PER_SECOND;
    } else if (interface->ticks_per_second == G_USEC_PER_SEC) {
        seconds = ticks / G_USEC_PER_SEC;
        fraction = ticks % G_USEC_PER_SEC * 1000;
    } else {
        seconds = ticks / interface->ticks_per_second;
        fraction = (uint64_t)((double)(ticks % interface->ticks_per_second) * 1e9 /
                              (double)interface->ticks_per_second);
    }
    return (struct file_time){(int64_t)(seconds + (uint64_t)interface->offset_seconds), (int64_t)fraction};
}

/* False for a block that is too short, or is of no interface. */
static bool read_statistics(struct file_packets *packets)
{
    const struct file_records *records = &packets->records;
    struct file_statistics *s = &packets->statistics;
    uint32_t id = file_records_get32(records, PCAPNG_BODY);
    const struct interface *interface = interface_of(packets, id);

    if (!interface || records->size < PCAPNG_STATISTICS_OPTIONS + PCAPNG_TRAILER_SIZE)
        return false;
    *s = (struct file_statistics){packets->first_interface + id,
                                  .time = time_at(records, interface, PCAPNG_PACKET_TIME)};
    s->block = file_records_block(records, &s->storage);
    for (struct pcapng_option option = {.next = PCAPNG_STATISTICS_OPTIONS};
         pcapng_next_option(&s->block, &option);)
        if (option.code == PCAPNG_ISB_START && option.size == sizeof(uint64_t))
            s->start = time_at(records, interface, option.offset);
    return true;
}

static uint64_t read_drop_count(const struct file_records *records, size_t options)
{
    GByteArray storage;
    const struct pcapng_block block = file_records_block(records, &storage);

    for (struct pcapng_option option = {.next = options}; pcapng_next_option(&block, &option);)
        if (option.code == EPB_DROPCOUNT && option.size == sizeof(uint64_t))
            return pcapng_get64(&block, option.offset);
    return 0;
}

static void read_classic(const struct file_records *records, struct file_packet *packet)
{
    packet->bytes = records->bytes + PCAP_DATA;
    packet->captured = file_records_get32(records, PCAP_CAPTURED);
    packet->length = file_records_get32(records, PCAP_LENGTH);
    packet->seconds = file_records_get32(records, 0);
    packet->ns = (int64_t)file_records_get32(records, 4) * records->ns_per_tick;
}

static void read_simple(const struct file_records *records, const struct interface *interface,
                        struct file_packet *packet)
{
    packet->bytes = records->bytes + SIMPLE_PACKET_DATA;
    packet->length = file_records_get32(records, PCAPNG_BODY);
    packet->captured = MIN(packet->length, records->size - SIMPLE_PACKET_DATA - PCAPNG_TRAILER_SIZE);
    if (interface->snaplen != 0)
        packet->captured = MIN(packet->captured, interface->snaplen);
}

static void read_enhanced(const struct file_records *records, const struct interface *interface,
                          struct file_packet *packet)
{
    packet->bytes = records->bytes + PCAPNG_PACKET_DATA;
    packet->captured = file_records_get32(records, PCAPNG_PACKET_CAPTURED);
    packet->length = file_records_get32(records, PCAPNG_PACKET_LENGTH);

    struct file_time time = time_at(records, interface, PCAPNG_PACKET_TIME);
    size_t options = PCAPNG_PACKET_DATA + ((size_t)packet->captured + 3) / 4 * 4;
    packet->seconds = time.seconds;
    packet->ns = time.ns;
    if (records->size > options + PCAPNG_TRAILER_SIZE && records->type == PCAPNG_PACKET)
        packet->dropped = read_drop_count(records, options);
}

static uint32_t interface_id(const struct file_records *records)
{
    if (records->ns_per_tick || records->type == PCAPNG_SIMPLE_PACKET)
        return 0;

    /* The obsolete block has it in the first half of the word. */
    uint32_t word = file_records_get32(records, PCAPNG_BODY);
    bool little_endian = records->swapped != (G_BYTE_ORDER == G_LITTLE_ENDIAN);
    return records->type == PCAPNG_PACKET ? word : little_endian ? (uint16_t)word : word >> 16;
}

static bool read_packet(struct file_packets *packets, GError **error)
{
    const struct file_records *records = &packets->records;
    struct file_packet *packet = &packets->packet;
    uint32_t id = interface_id(records);
    const struct interface *interface = interface_of(packets, id);

    if (!interface)
        return file_buffer_damaged(&records->buffer, "a packet is on an interface that is not described",
                                   error);
    packet->dropped = 0;
    if (records->ns_per_tick)
        read_classic(records, packet);
    else if (records->type == PCAPNG_SIMPLE_PACKET)
        read_simple(records, interface, packet);
    else
        read_enhanced(records, interface, packet);
    /* ibdump's own times are finer than the format's. */
    if (records->ns_per_tick && interface->link_type == LINKTYPE_ERF && packet->captured >= ERF_HEADER_SIZE)
        erf_time(packet->bytes, &packet->seconds, &packet->ns);
    packet->length = MAX(packet->length, packet->captured);
    packet->link_type = interface->link_type;
    packet->interface = packets->first_interface + id;
    packet->description = interface->description;
    return true;
}

/* A journal entry, a system call event or a custom block. */
static bool takes_a_number(uint32_t type)
{
    return type == 0x9 || type == 0x204 || type == 0x216 || type == 0x221 || type == 0xbad ||
           type == 0x40000bad;
}

enum file_item file_packets_next(struct file_packets *packets, GError **error)
{
    struct file_records *records = &packets->records;

    while (file_records_next(records, error)) {
        uint32_t type = records->type;

        if (type == PCAPNG_PACKET || type == PCAPNG_SIMPLE_PACKET || type == PCAPNG_OBSOLETE_PACKET)
            return read_packet(packets, error) ? FILE_PACKET : FILE_END;
        if (takes_a_number(type)) {
            packets->packet = (struct file_packet){records->bytes, .seconds = packets->packet.seconds,
                                                   .ns = packets->packet.ns, .link_type = LINKTYPE_ETHERNET};
            return FILE_PACKET;
        }
        if (type == PCAPNG_SECTION)
            packets->first_interface = packets->interfaces->len;
        else if (type == PCAPNG_STATISTICS && read_statistics(packets))
            return FILE_STATISTICS;
        else if (type == PCAPNG_INTERFACE && !add_interface(packets, error))
            return FILE_END;
    }
    return FILE_END;
}
