/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "relay.h"

enum {
    /* The size of Wiretap's largest packet. */
    MAX_SIZE = 128 << 20
};

/*
 * A packet's record is followed by its interface's description, if that has changed, by its bytes, and by its
 * excerpt comment. A statistics record is followed by a struct rdm1_statistics.
 */
struct record {
    int64_t ns;
    uint64_t dropped;
    uint32_t kind, frame;
    uint32_t captured, length, link_type, interface, hint;
    uint32_t described, description_size, excerpt_size;
};

void rdm1_relay_write(struct rdm1_relay *relay, const struct rdm1_captured *packet)
{
    const char *description = packet->description;
    bool changed = description && description != relay->packet.description;
    const struct record record = {packet->ns,
                                  packet->dropped,
                                  RDM1_RELAYED_PACKET,
                                  packet->frame,
                                  packet->bytes.captured,
                                  packet->bytes.length,
                                  packet->link_type,
                                  packet->interface,
                                  packet->hint,
                                  description != NULL,
                                  changed ? (uint32_t)strlen(description) + 1 : 0,
                                  packet->excerpt ? (uint32_t)strlen(packet->excerpt) : 0};

    fwrite(&record, sizeof record, 1, relay->file);
    if (changed)
        fwrite(description, 1, record.description_size, relay->file);
    fwrite(packet->bytes.bytes, 1, record.captured, relay->file);
    if (packet->excerpt)
        fwrite(packet->excerpt, 1, record.excerpt_size, relay->file);
    relay->packet = *packet;
}

void rdm1_relay_write_statistics(struct rdm1_relay *relay, const struct rdm1_statistics *statistics)
{
    fwrite(&(const struct record){.kind = RDM1_RELAYED_STATISTICS}, sizeof(struct record), 1, relay->file);
    fwrite(statistics, sizeof *statistics, 1, relay->file);
}

void rdm1_relay_write_end(struct rdm1_relay *relay)
{
    fwrite(&(const struct record){.kind = RDM1_RELAYED_END}, sizeof(struct record), 1, relay->file);
    fflush(relay->file);
}

/* Reads `size` bytes and appends a NUL, so that a description is a valid string. */
static bool read_bytes(struct rdm1_relay *relay, uint32_t size)
{
    if (size > MAX_SIZE)
        return false;
    g_byte_array_set_size(relay->bytes, size + 1)->data[size] = 0;
    return fread(relay->bytes->data, 1, size, relay->file) == size;
}

static int64_t clamped(int64_t ns)
{
    return rdm1_time(ns / RDM1_SECOND, ns % RDM1_SECOND);
}

static bool read_packet(struct rdm1_relay *relay, const struct record *record)
{
    const char *description = relay->packet.description;

    if (!read_bytes(relay, record->description_size))
        return false;
    if (record->description_size > 0)
        description = g_string_chunk_insert_const(relay->descriptions, (const char *)relay->bytes->data);
    if (record->excerpt_size > MAX_SIZE || record->captured > MAX_SIZE ||
        !read_bytes(relay, record->captured + record->excerpt_size))
        return false;
    relay->packet = (struct rdm1_captured){
        {relay->bytes->data, record->captured, record->length},
        clamped(record->ns),
        record->frame,
        record->link_type,
        record->interface,
        record->described ? description : NULL,
        .hint = record->hint,
        .dropped = record->dropped,
        .excerpt = record->excerpt_size > 0 ? (const char *)relay->bytes->data + record->captured : NULL};
    return true;
}

enum rdm1_relayed rdm1_relay_read(struct rdm1_relay *relay)
{
    struct rdm1_statistics *statistics = &relay->statistics;
    struct record record;

    if (fread(&record, sizeof record, 1, relay->file) != 1)
        return RDM1_RELAYED_NOTHING;
    if (record.kind == RDM1_RELAYED_PACKET && read_packet(relay, &record))
        return RDM1_RELAYED_PACKET;
    if (record.kind == RDM1_RELAYED_STATISTICS &&
        fread(statistics, sizeof *statistics, 1, relay->file) == 1) {
        statistics->ns = clamped(statistics->ns);
        statistics->start_ns = clamped(statistics->start_ns);
        return RDM1_RELAYED_STATISTICS;
    }
    return record.kind == RDM1_RELAYED_END ? RDM1_RELAYED_END : RDM1_RELAYED_NOTHING;
}
