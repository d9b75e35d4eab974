/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The engine. A front end feeds it a capture's packets, which pass through net, transport and analysis to the
 * listeners.
 */
#ifndef RDM1_CORE_ENGINE_H
#define RDM1_CORE_ENGINE_H

#include "captured.h"
#include "core/analysis/judge.h"
#include "core/net/link.h"
#include "core/transport/context.h"

/* The TCP and UDP ports that the user has assigned to RDM1. */
struct rdm1_ports {
    bool forced[RDM1_UDP + 1][UINT16_MAX + 1];
};

struct rdm1_options {
    struct rdm1_transport_options transport;
    struct rdm1_analysis_options analysis;
    const struct rdm1_ports *ports; /* may be NULL; must outlive the engine */
};

enum rdm1_outcome {
    RDM1_FED_OTHER,
    RDM1_FED_UNREAD, /* a link type or protocol that the engine does not know, and that could hold a tunnel */
    RDM1_FED_RDM1,
};

struct rdm1_options rdm1_default_options(void);

/* `observer` may be NULL. Chunk data is kept only if a listener wants reassembled messages. */
struct rdm1_engine *rdm1_engine_new(const struct rdm1_options *options, const struct rdm1_observer *observer,
                                    const struct rdm1_listener *listeners, size_t listener_count);
void rdm1_engine_free(struct rdm1_engine *engine);

/*
 * Feed packets and statistics in the order of the file. Both advance the clock, and so run the timed checks.
 */
enum rdm1_outcome rdm1_engine_feed(struct rdm1_engine *engine, const struct rdm1_captured *captured);
void rdm1_engine_statistics(struct rdm1_engine *engine, const struct rdm1_statistics *statistics);
/* Notes the end of one file of a set. */
void rdm1_engine_end_file(struct rdm1_engine *engine, uint32_t file);
/*
 * Gets a connection's state after the latest packet, for an omission that ends there. Returns how much of the
 * connection's traffic the analysis has not seen yet.
 */
enum rdm1_backlog rdm1_engine_sides(const struct rdm1_connection *connection,
                                    struct rdm1_side_state sides[2]);
/* The checks that have been skipped so far, and the reasons. */
const struct rdm1_coverage *rdm1_engine_coverage(const struct rdm1_engine *engine);
/* Ends every connection and closes every finding. The engine ignores any later input. */
void rdm1_engine_finish(struct rdm1_engine *engine);

#endif
