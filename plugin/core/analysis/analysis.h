/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The way into this layer: it takes every connection's events and the time, and notifies listeners. */
#ifndef RDM1_ANALYSIS_ANALYSIS_H
#define RDM1_ANALYSIS_ANALYSIS_H

#include "judge.h"

enum {
    /* Connections that have ended are kept for a while, since their calls may be sent again on a new one. */
    RDM1_MAX_ENDED_CONNECTIONS = 128
};

/* The listeners must last as long as the analysis. */
struct rdm1_analysis *rdm1_analysis_new(const struct rdm1_analysis_options *options,
                                        struct rdm1_listeners listeners);
/* It notifies no listener. */
void rdm1_analysis_free(struct rdm1_analysis *analysis);
struct rdm1_event_sink rdm1_analysis_sink(struct rdm1_analysis *analysis);
/* What the analysis knows of the capture as a whole, to which the engine adds what the files say. */
struct rdm1_capture_state *rdm1_analysis_capture(struct rdm1_analysis *analysis);

/* Nothing earlier than this time is to come: judges what has a deadline up to then. */
void rdm1_analysis_advance(struct rdm1_analysis *analysis, uint32_t frame, int64_t ns);
/* The recorder has counted drops, which may undo a hang: the next advance judges each hang again. */
void rdm1_analysis_review_hangs(struct rdm1_analysis *analysis);
/* After every connection has ended. */
void rdm1_analysis_finish(struct rdm1_analysis *analysis);

#endif
