/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "feed.h"

#include "buffer.h"

enum rdm1_outcome feed_item(struct feed *feed, struct source *source, enum source_item item)
{
    if (item == SOURCE_PACKET) {
        /* For the engine, frame number 0 means "none", so the numbers of a long live capture wrap to 1. */
        feed->frame = feed->frame == UINT32_MAX ? 1 : feed->frame + 1;
        source->packet.frame = feed->frame;
        source->packet.file = source->file;
        return rdm1_engine_feed(feed->engine, &source->packet);
    }
    if (item == SOURCE_STATISTICS) {
        source->statistics.file = source->file;
        rdm1_engine_statistics(feed->engine, &source->statistics);
    } else if (item == SOURCE_END_OF_FILE || item == SOURCE_END) {
        rdm1_engine_end_file(feed->engine, source->file);
    }
    return RDM1_FED_OTHER;
}

bool feed_check_link_type(const struct rdm1_captured *packet, GError **error)
{
    if (rdm1_link_type_known(packet->link_type))
        return true;
    g_set_error(error, FILE_ERROR, FILE_ERROR_FOREIGN, "frame %u is of link type %u", packet->frame,
                packet->link_type);
    return false;
}
