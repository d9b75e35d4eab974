/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of a recording: rotation, changes of the port, and when statistics blocks are due. */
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

/* These two return false once the output has failed; output_close says why. */
bool output_packet(struct output *output, const struct rdm1_captured *packet);
/*
 * For each tick. Every packet from before `settled` has been handed over, so the rotations, changes of the
 * port and statistics blocks that were due by then are written.
 */
bool output_tick(struct output *output, uint64_t settled);

/* Applies to packets from now on, and not to earlier ones that are still in the kernel's ring. */
void output_change_port(struct output *output, const struct rdm1_port *port);

/* Polls as an error when the reader of a pipe has gone. */
int output_fd(const struct output *output);

struct output_end {
    uint64_t time; /* up to which every packet was handed over; 0 if the recording ends at its last packet */
    const char *early; /* what ended the recording while its command ran on: "count", "duration" or NULL */
};

bool output_close(struct output *output, const struct output_end *end, struct output_totals *totals,
                  GError **error);

#endif
