/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Passes a source's items to the engine:
 *
 *     struct feed feed = {.engine = rdm1_engine_new(&options, NULL, listeners, count)};
 *     do
 *         feed_item(&feed, source, item = source_next(source, &error));
 *     while (item != SOURCE_END);
 *     rdm1_engine_finish(feed.engine);
 */
#ifndef RDM1_FILE_FEED_H
#define RDM1_FILE_FEED_H

#include "core/engine.h"
#include "source.h"

/* Several sources may share one feed, as the files of a set do. */
struct feed {
    struct rdm1_engine *engine;
    uint32_t frame; /* the frame number of the latest packet */
};

/* Feeds an item of any kind. Returns the engine's outcome for a packet, and otherwise RDM1_FED_OTHER. */
enum rdm1_outcome feed_item(struct feed *feed, struct source *source, enum source_item item);

/*
 * Call this after RDM1_FED_UNREAD. Returns false, with FILE_ERROR_FOREIGN, if the engine does not know the
 * packet's link type.
 */
bool feed_check_link_type(const struct rdm1_captured *packet, GError **error);

#endif
