/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The file that scrub writes: one section of pcapng in nanoseconds. No block of the input is copied. Each is
 * built anew from the numbers that the analysis reads.
 */
#ifndef RDM1_SCRUB_OUTPUT_H
#define RDM1_SCRUB_OUTPUT_H

#include "addresses.h"
#include "edit/editor.h"
#include "file/source.h"
#include "file/writer.h"

struct scrub_counts {
    uint64_t kept, dropped; /* packets */
    uint64_t emptied;       /* of those dropped, the ones that left a record without bytes */
    uint64_t texts; /* comments, names, filters and other options, and whole blocks, that were left out */
};

struct scrub_output *scrub_output_new(struct pcapng_writer *writer, struct addresses *addresses);
/* Writes what is left to write, and frees. The writer keeps its own failures. */
struct scrub_counts scrub_output_close(struct scrub_output *output);
bool scrub_output_failed(const struct scrub_output *output);

struct editor_sink scrub_output_sink(struct scrub_output *output);
/* Passes a block other than a packet through the editor, so that it keeps its place. */
void scrub_output_block(struct scrub_output *output, struct editor *editor, struct source *source,
                        enum source_item item);

#endif
