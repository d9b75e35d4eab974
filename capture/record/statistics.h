/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The interface statistics blocks of a recording (docs/formats.md), and their drop counts. */
#ifndef RDM1_RECORD_STATISTICS_H
#define RDM1_RECORD_STATISTICS_H

#include "file/writer.h"

enum {
    /* The most that a block takes, apart from the text of `counters`. */
    STATISTICS_SIZE = 256,
};

struct statistics {
    uint32_t interface;
    uint64_t start, time;
    uint64_t written, dropped; /* since the interface block */
    bool drops_known;
    bool closing;            /* the interface's last block */
    const char *counters;    /* from metadata_counters, or NULL */
    const char *ended_early; /* "count", "duration" or NULL */
};

void statistics_build(struct pcapng_block *block, const struct statistics *statistics);
void statistics_write(struct pcapng_writer *writer, const struct statistics *statistics);

struct drop_sample {
    uint64_t time, dropped;
};

/*
 * A source's drop count is that of the present, while its packets come late. Each sample waits here until the
 * packets of its time have been written, so that a block counts the drops up to its own time. Starts as
 * zeros.
 */
struct drop_samples {
    GQueue waiting;
    struct drop_sample current; /* the last that was taken out */
};

void drop_samples_add(struct drop_samples *samples, uint64_t time, uint64_t dropped);
/* Makes the oldest waiting sample the current one, unless it is later than `time`. Returns whether it did. */
bool drop_samples_next(struct drop_samples *samples, uint64_t time);
/* Whether packets were dropped between the current sample and the next. */
bool drop_samples_rising(struct drop_samples *samples);
void drop_samples_clear(struct drop_samples *samples);

#endif
