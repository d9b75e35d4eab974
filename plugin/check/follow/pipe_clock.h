/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects a hang on a pipe whose recorder writes no statistics, such as tcpdump -U or dumpcap. Such a pipe
 * carries no time while the link is silent, and the pipe's own silence is no proof: its writer may replay a
 * file, buffer its output, or be stopped. So this host's clock never reaches the engine that gives the
 * verdict. It advances a second engine, whose findings are printed as suspected, and only while all of these
 * hold:
 *
 * - A packet was stamped after the pipe's first bytes arrived, so the writer is not replaying a file.
 * - No packet was stamped in the future, or before a time up to which the pipe was assumed complete.
 * - The writer has been seen to flush without filling a buffer, and has now stopped between two blocks.
 */
#ifndef RDM1_CHECK_FOLLOW_PIPE_CLOCK_H
#define RDM1_CHECK_FOLLOW_PIPE_CLOCK_H

#include "file/feed.h"
#include "lines.h"

/* The arguments must outlive the clock. */
struct pipe_clock *pipe_clock_new(const struct rdm1_options *options, const struct rdm1_policy *policy,
                                  struct lines *lines);
/* Handles an item from a source that reader_new made. `now` is the time of day, in nanoseconds since 1970. */
void pipe_clock_take(struct pipe_clock *clock, struct source *reader, enum source_item item, int64_t now);
/*
 * Returns false once the pipe has shown that the clock is useless, after which the clock needs no more items.
 */
bool pipe_clock_runs(const struct pipe_clock *clock);
/* A suspected finding that no later packet has settled, or NULL. */
const struct rdm1_finding *pipe_clock_suspicion(const struct pipe_clock *clock);
void pipe_clock_free(struct pipe_clock *clock);

#endif
