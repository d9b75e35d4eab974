/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the interface statistics blocks of a recording (docs/formats.md), and keeps their drop counts. */
#ifndef RDM1_RECORD_STATISTICS_H
#define RDM1_RECORD_STATISTICS_H

#include "file/writer.h"

enum {
    /* The largest size of a block, excluding the text of `counters`. */
    STATISTICS_SIZE = 256,
};

struct statistics {
    uint32_t interface;
    uint64_t start, time;
    uint64_t written, dropped; /* counted since the interface block */
    bool drops_known;
    bool closing;            /* this is the interface's last block */
    const char *counters;    /* from metadata_counters, or NULL */
    const char *ended_early; /* "count", "duration" or NULL */
};

void statistics_build(struct pcapng_block *block, const struct statistics *statistics);
void statistics_write(struct pcapng_writer *writer, const struct statistics *statistics);

struct drop_sample {
    uint64_t time, dropped;
};

/*
 * A queue of drop counts. A source reports its current drop count, but delivers its packets late. Each sample
 * waits here until the packets of its time have been written, so that a statistics block counts the drops up
 * to its own time. Initialise it with zeros.
 */
struct drop_samples {
    GQueue waiting;
    struct drop_sample current; /* the sample that was dequeued last */
};

void drop_samples_add(struct drop_samples *samples, uint64_t time, uint64_t dropped);
/* Makes the oldest waiting sample the current one, unless it is later than `time`. Returns true if it did. */
bool drop_samples_next(struct drop_samples *samples, uint64_t time);
/* Returns true if packets were dropped between the current sample and the next. */
bool drop_samples_rising(struct drop_samples *samples);
void drop_samples_clear(struct drop_samples *samples);

#endif
