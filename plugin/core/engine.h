/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The engine: a capture's packets go in at one function, and move one way through the layers. */
#ifndef RDM1_CORE_ENGINE_H
#define RDM1_CORE_ENGINE_H

#include "core/analysis/judge.h"
#include "core/net/link.h"
#include "core/report/report.h"
#include "core/transport/context.h"

/* Those that the user says are RDM1's. */
struct rdm1_ports {
    bool forced[RDM1_UDP + 1][UINT16_MAX + 1];
};

struct rdm1_options {
    struct rdm1_transport_options transport;
    struct rdm1_analysis_options analysis;
    const struct rdm1_ports *ports; /* or NULL; they must last as long as the engine */
};

/* What a front end knows that the bytes do not say. */
enum rdm1_hint {
    RDM1_HINT_NONE,
    RDM1_HINT_RDM1,
    RDM1_HINT_ROCE, /* on a UDP port of the user's choice */
};

struct rdm1_captured {
    struct rdm1_span bytes; /* never NULL */
    int64_t ns;             /* since 1970 */
    uint32_t frame;         /* from 1 */
    uint32_t link_type;
    uint32_t interface;
    const char *description; /* the interface's, or NULL. At one address it must always be the same text. */
    enum rdm1_hint hint;
    const struct rdm1_packet
        *unwrapped; /* or NULL; a caller that has needed rdm1_unwrap spares the engine it */
};

/* What a capture's statistics say of it, summed over its interfaces. */
struct rdm1_recording {
    bool drops_known;
    uint64_t dropped;
    uint64_t packets; /* that were written */
    int64_t end_ns;
};

enum rdm1_outcome {
    RDM1_FED_OTHER,
    RDM1_FED_UNREAD, /* a link type or protocol that the engine does not know, and that could hold a tunnel */
    RDM1_FED_RDM1,
};

struct rdm1_options rdm1_default_options(void);

/*
 * `observer` and `listener` may be NULL, and so may `report`, which the caller owns and the engine fills in.
 * Chunk data is kept only for a listener that takes whole messages.
 */
struct rdm1_engine *rdm1_engine_new(const struct rdm1_options *options, struct rdm1_report *report,
                                    const struct rdm1_observer *observer,
                                    const struct rdm1_listener *listener);
void rdm1_engine_free(struct rdm1_engine *engine);

enum rdm1_outcome rdm1_engine_feed(struct rdm1_engine *engine, const struct rdm1_captured *captured);
/* After the packets that it is about. */
void rdm1_engine_recording(struct rdm1_engine *engine, const struct rdm1_recording *recording);
/* At the end of the capture: tells what only that makes certain, and completes the report. Only the first
 * counts. */
void rdm1_engine_finish(struct rdm1_engine *engine);

#endif
