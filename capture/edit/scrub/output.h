/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes scrub's output: one pcapng section with nanosecond timestamps. No input block is copied; each block
 * is rebuilt from the numbers that the analysis reads.
 */
#ifndef RDM1_SCRUB_OUTPUT_H
#define RDM1_SCRUB_OUTPUT_H

#include "addresses.h"
#include "edit/editor.h"
#include "file/source.h"
#include "file/writer.h"

struct scrub_counts {
    uint64_t kept, dropped; /* the numbers of packets */
    uint64_t emptied;       /* the dropped packets that left an empty record */
    uint64_t texts; /* the comments, names, filters, other options and whole blocks that were removed */
};

struct scrub_output *scrub_output_new(struct pcapng_writer *writer, struct addresses *addresses);
/*
 * Writes the last records, frees the output and returns its counts. Write errors are reported when the writer
 * is closed.
 */
struct scrub_counts scrub_output_close(struct scrub_output *output);
bool scrub_output_failed(const struct scrub_output *output);

struct editor_sink scrub_output_sink(struct scrub_output *output);
/* Passes a block other than a packet through the editor, so that it keeps its position among the packets. */
void scrub_output_block(struct scrub_output *output, struct editor *editor, struct source *source,
                        enum source_item item);

#endif
