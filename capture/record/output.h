/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes the files of a recording: it rotates them, records port changes, and schedules the statistics
 * blocks.
 */
#ifndef RDM1_RECORD_OUTPUT_H
#define RDM1_RECORD_OUTPUT_H

#include "live.h"
#include "options.h"
#include "verbs/inventory.h"

struct output;

struct output_totals {
    uint64_t written, dropped, files;
};

/* `port` may be NULL. The other arguments must outlive the output. */
struct output *output_open(const struct options *options, const struct verbs_inventory *inventory,
                           struct live *live, const struct rdm1_port *port, GError **error);

/* output_packet and output_tick return false once the output has failed; output_close gives the error. */
bool output_packet(struct output *output, const struct rdm1_captured *packet);
/*
 * Call this at each tick. Every packet before `settled` must have been passed in; the rotations, port changes
 * and statistics blocks that were due by then are written.
 */
bool output_tick(struct output *output, uint64_t settled);

/*
 * Records a port change. It applies to packets from now on, not to earlier ones that are still in the
 * kernel's ring.
 */
void output_change_port(struct output *output, const struct rdm1_port *port);

/* Returns the output's descriptor, which polls as an error when the reader of a pipe has gone. */
int output_fd(const struct output *output);

struct output_end {
    /* The time up to which every packet was passed in; 0 if the recording ends at its last packet. */
    uint64_t time;
    /* "count" or "duration" if that option ended the recording while COMMAND was running; or NULL */
    const char *early;
};

bool output_close(struct output *output, const struct output_end *end, struct output_totals *totals,
                  GError **error);

#endif
