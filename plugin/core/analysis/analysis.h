/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The entry point of the analysis. It takes the events of all connections and the time, runs the rules, and
 * notifies the listeners.
 */
#ifndef RDM1_ANALYSIS_ANALYSIS_H
#define RDM1_ANALYSIS_ANALYSIS_H

#include "judge.h"

enum {
    /* This many ended connections are kept, since their calls may be retransmitted on a new connection. */
    RDM1_MAX_ENDED_CONNECTIONS = 128
};

/* The listeners must outlive the analysis. */
struct rdm1_analysis *rdm1_analysis_new(const struct rdm1_analysis_options *options,
                                        struct rdm1_listeners listeners);
/* Frees the analysis without notifying the listeners. */
void rdm1_analysis_free(struct rdm1_analysis *analysis);
struct rdm1_event_sink rdm1_analysis_sink(struct rdm1_analysis *analysis);
/* The state that all connections share. The engine adds what the files say about the recording. */
struct rdm1_capture_state *rdm1_analysis_capture(struct rdm1_analysis *analysis);

/* Promises that no event earlier than `ns` will come, and runs the checks whose deadlines have passed. */
void rdm1_analysis_advance(struct rdm1_analysis *analysis, uint32_t frame, int64_t ns);
/* Reviews the findings that newly counted drops could explain. Hung calls are checked at the next advance. */
void rdm1_analysis_review_drops(struct rdm1_analysis *analysis);
/* Runs the end-of-capture checks. Call it after every connection has ended. */
void rdm1_analysis_finish(struct rdm1_analysis *analysis);

#endif
