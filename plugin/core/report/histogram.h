/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A histogram that gives percentiles in bounded memory. With 32 buckets for each power of two, the error is
 * at most 1.6%.
 */
#ifndef RDM1_REPORT_HISTOGRAM_H
#define RDM1_REPORT_HISTOGRAM_H

#include <stdint.h>

struct rdm1_histogram {
    uint64_t count;
    int64_t min, max;
    uint64_t *octaves[59]; /* each is allocated on first use */
};

/* `value` must not be negative. */
void rdm1_histogram_add(struct rdm1_histogram *histogram, int64_t value);
/* The smallest value that `percent` per cent of the values do not exceed. */
int64_t rdm1_histogram_percentile(const struct rdm1_histogram *histogram, unsigned percent);
void rdm1_histogram_clear(struct rdm1_histogram *histogram);

#endif
