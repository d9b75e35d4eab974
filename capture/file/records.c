/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "records.h"

#define PCAP_MICROSECONDS 0xa1b2c3d4U
#define PCAP_NANOSECONDS 0xa1b23c4dU

enum {
    MAGIC_SIZE = 4,
    MIN_BLOCK = 12,
    PCAP_HEADER_SIZE = 24,
};

static bool peek(struct file_records *records, uint32_t size, GError **error)
{
    records->bytes = file_buffer_peek(&records->buffer, size, error);
    return records->bytes != NULL;
}

static bool explain_format(const struct file_records *records, GError **error)
{
    static const struct {
        const char *magic, *name, *command;
        enum file_error code;
    } packers[] = {
        {"\x28\xb5\x2f\xfd", "zstd", "zstd -d", FILE_ERROR_FOREIGN},
        {"\x04\x22\x4d\x18", "LZ4", "lz4 -d", FILE_ERROR_FOREIGN},
        {"\xfd\x37zX", "xz", "xz -d", FILE_ERROR_ARCHIVE},
        {"BZh", "bzip2", "bzip2 -d", FILE_ERROR_ARCHIVE},
        {"PK\x03\x04", "zip", "unzip", FILE_ERROR_ARCHIVE},
        {"7z\xbc\xaf", "7-Zip", "7z x", FILE_ERROR_ARCHIVE},
        {"\x1f\x8b", "gzip twice", "gzip -d", FILE_ERROR_ARCHIVE},
    };
    const char *name = records->buffer.stream.name;

    for (size_t i = 0; i < G_N_ELEMENTS(packers); i++) {
        if (memcmp(records->bytes, packers[i].magic, strlen(packers[i].magic)) == 0) {
            g_set_error(error, FILE_ERROR, (gint)packers[i].code,
                        "%s is compressed with %s; unpack it with `%s`", name, packers[i].name,
                        packers[i].command);
            return false;
        }
    }
    g_set_error(
        error, FILE_ERROR, FILE_ERROR_FOREIGN,
        "%s is neither pcap nor pcapng; if it is a capture, convert it with `editcap -F pcapng IN OUT`",
        name);
    return false;
}

static bool identify(struct file_records *records, GError **error)
{
    if (!peek(records, MAGIC_SIZE, error)) {
        if (!*error && !records->buffer.idle)
            g_set_error(error, FILE_ERROR, FILE_ERROR_EMPTY, "%s is empty", records->buffer.stream.name);
        return false;
    }

    const uint32_t swapped = __builtin_bswap32(file_records_get32(records, 0));
    records->swapped = swapped == PCAP_MICROSECONDS || swapped == PCAP_NANOSECONDS;

    const uint32_t magic = file_records_get32(records, 0);
    records->ns_per_tick = magic == PCAP_MICROSECONDS ? 1000 : magic == PCAP_NANOSECONDS;
    records->identified = magic == PCAPNG_SECTION || records->ns_per_tick != 0;
    return records->identified || explain_format(records, error);
}

static bool read_classic(struct file_records *records, GError **error)
{
    if (records->largest_packet == 0) {
        records->type = PCAPNG_INTERFACE;
        records->size = PCAP_HEADER_SIZE;
        if (!peek(records, PCAP_HEADER_SIZE, error))
            return false;
        records->largest_packet = MAX(file_records_get32(records, PCAP_SNAPLEN), PCAPNG_MAX_SNAPLEN);
        return true;
    }
    if (!peek(records, PCAP_DATA, error))
        return false;

    /* An impossible length is the only sign of damage in classic pcap. */
    const uint32_t captured = file_records_get32(records, PCAP_CAPTURED);
    if (captured > PCAPNG_MAX_BLOCK)
        return file_buffer_damaged(&records->buffer, "a packet claims more than the limit of 16 MiB", error);
    if (captured > records->largest_packet)
        return file_buffer_damaged(&records->buffer, "a packet claims more than the snap length", error);
    records->type = PCAPNG_PACKET;
    records->size = PCAP_DATA + captured;
    return peek(records, records->size, error);
}

static bool options_fit(const struct file_records *records, size_t offset)
{
    GByteArray storage;
    const struct pcapng_block block = file_records_block(records, &storage);
    struct pcapng_option option = {.next = offset};

    while (pcapng_next_option(&block, &option))
        continue;
    return offset + PCAPNG_TRAILER_SIZE <= records->size && !option.overruns;
}

static bool contents_fit(const struct file_records *records)
{
    const size_t end = records->size - PCAPNG_TRAILER_SIZE;

    if (records->type == PCAPNG_PACKET || records->type == PCAPNG_OBSOLETE_PACKET)
        return end >= PCAPNG_PACKET_DATA &&
               file_records_get32(records, PCAPNG_PACKET_CAPTURED) <= end - PCAPNG_PACKET_DATA;
    switch (records->type) {
    case PCAPNG_SECTION:
        return options_fit(records, PCAPNG_SECTION_OPTIONS);
    case PCAPNG_INTERFACE:
        return options_fit(records, PCAPNG_INTERFACE_OPTIONS);
    case PCAPNG_SIMPLE_PACKET:
    case PCAPNG_STATISTICS:
        return end > PCAPNG_BODY;
    default:
        return true;
    }
}

static bool is_version_1(const struct file_records *records)
{
    GByteArray storage;
    const struct pcapng_block block = file_records_block(records, &storage);

    return pcapng_get16(&block, PCAPNG_BODY + 4) == 1;
}

static bool read_block(struct file_records *records, GError **error)
{
    const struct file_buffer *buffer = &records->buffer;

    if (!peek(records, MIN_BLOCK, error))
        return false;
    records->type = file_records_get32(records, 0);

    const bool section = records->type == PCAPNG_SECTION;
    if (section && file_records_get32(records, PCAPNG_BODY) != PCAPNG_BYTE_ORDER_MAGIC)
        records->swapped = !records->swapped;
    if (section && file_records_get32(records, PCAPNG_BODY) != PCAPNG_BYTE_ORDER_MAGIC)
        return file_buffer_damaged(buffer, "a section header has no byte-order mark", error);

    const uint32_t size = records->size = file_records_get32(records, 4);
    if (size < MIN_BLOCK || size % 4)
        return file_buffer_damaged(buffer, "a block has an impossible length", error);
    if (size > PCAPNG_MAX_BLOCK)
        return file_buffer_damaged(buffer, "a block claims more than the limit of 16 MiB", error);
    if (!peek(records, size, error))
        return false;
    if (file_records_get32(records, size - PCAPNG_TRAILER_SIZE) != size)
        return file_buffer_damaged(buffer, "the two lengths of a block differ", error);
    if (!contents_fit(records))
        return file_buffer_damaged(buffer, "a block is too short for what it holds", error);
    if (section && !is_version_1(records))
        return file_buffer_damaged(buffer, "a section is not of pcapng version 1", error);
    return true;
}

bool file_records_next(struct file_records *records, GError **error)
{
    file_buffer_skip(&records->buffer, records->size);
    if ((records->identified || identify(records, error)) &&
        (records->ns_per_tick ? read_classic(records, error) : read_block(records, error)))
        return true;
    /* The next call retries at the same byte, when the rest of the record may have arrived. */
    records->size = 0;
    return false;
}
