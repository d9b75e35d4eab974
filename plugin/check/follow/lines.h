/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prints the lines of --follow, as text or JSON. A burst of similar findings is summed up in one line. */
#ifndef RDM1_CHECK_FOLLOW_LINES_H
#define RDM1_CHECK_FOLLOW_LINES_H

#include "core/analysis/coverage.h"
#include "core/report/policy.h"

enum line_event {
    LINE_FOUND,
    LINE_ENDED,     /* a hang that was printed is over */
    LINE_WITHDRAWN, /* later evidence has disproved a finding that was printed */
    LINE_SUSPECTED, /* only the silence of a pipe suggests the finding; see pipe_clock.h */
    LINE_EVENTS
};

/* `policy` must outlive the lines. */
struct lines *lines_new(const struct rdm1_policy *policy, bool json);
/* `coverage` is the engine's, which knows the steps of the capture's clock. Set it before the first line. */
void lines_set_clock(struct lines *lines, const struct rdm1_coverage *coverage);
/*
 * Prints the finding's current state, and flushes. If many findings of its rule have just been printed, it is
 * only counted.
 */
void lines_add(struct lines *lines, enum line_event event, const struct rdm1_finding *finding);
/* Prints the sums that are due. Call this often. */
void lines_tick(struct lines *lines);
/* Prints the remaining sums, and an empty line after any text; then frees the lines. */
void lines_close(struct lines *lines);

#endif
