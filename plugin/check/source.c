/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "source.h"

bool source_open(struct source *source, struct input *input, bool by_tshark, const struct options *options,
                 GStringChunk *descriptions, GError **error)
{
    *source = (struct source){.input = input};
    if (!input_start(input, error))
        return false;
    if (!by_tshark)
        return file_packets_init(&source->file, &(struct file_source){"the file", input_read, input},
                                 descriptions, error);
    source->tshark = tshark_start(input, options, descriptions, error);
    return source->tshark != NULL;
}

static void take_statistics(struct rdm1_statistics *to, const struct file_statistics *from)
{
    *to = (struct rdm1_statistics){rdm1_time(from->time.seconds, from->time.ns),
                                   rdm1_time(from->start.seconds, from->start.ns),
                                   .interface = from->interface};
    for (struct pcapng_option option = {.next = PCAPNG_STATISTICS_OPTIONS};
         pcapng_next_option(&from->block, &option);) {
        if (option.code == PCAPNG_OPT_COMMENT) {
            g_autofree char *comment = g_strndup((const char *)option.value, option.size);
            rdm1_statistics_comment(to, comment);
        } else if (option.size == sizeof(uint64_t)) {
            rdm1_statistics_set(to, option.code, pcapng_get64(&from->block, option.offset));
        }
    }
}

static enum file_item next_in_file(struct source *source, GError **error)
{
    const struct file_packet *packet = &source->file.packet;
    struct rdm1_captured *captured = &source->packet;
    enum file_item item = file_packets_next(&source->file, error);

    if (item == FILE_STATISTICS)
        take_statistics(&source->statistics, &source->file.statistics);
    if (item != FILE_PACKET)
        return item;
    if (packet->link_type != captured->link_type && !rdm1_link_type_known(packet->link_type)) {
        g_set_error(error, FILE_ERROR, FILE_ERROR_FOREIGN, "frame %u is of link type %u", captured->frame + 1,
                    packet->link_type);
        return FILE_END;
    }
    captured->bytes = (struct rdm1_span){packet->bytes, packet->captured, packet->length};
    captured->ns = rdm1_time(packet->seconds, packet->ns);
    captured->frame++;
    captured->link_type = packet->link_type;
    captured->interface = packet->interface;
    captured->description = packet->description;
    captured->dropped = MAX(packet->dropped, rdm1_link_loss(packet->link_type, captured->bytes));
    return FILE_PACKET;
}

enum file_item source_next(struct source *source, GError **error)
{
    if (!source->tshark)
        return next_in_file(source, error);

    enum rdm1_relayed relayed = tshark_next(source->tshark, error);
    source->packet = tshark_relay(source->tshark)->packet;
    source->statistics = tshark_relay(source->tshark)->statistics;
    return relayed == RDM1_RELAYED_PACKET       ? FILE_PACKET
           : relayed == RDM1_RELAYED_STATISTICS ? FILE_STATISTICS
                                                : FILE_END;
}

void source_close(struct source *source)
{
    if (source->tshark)
        tshark_free(source->tshark);
    else if (source->file.interfaces)
        file_packets_clear(&source->file);
    input_rest(source->input);
}
