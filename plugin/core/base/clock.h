/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times and durations. Both are nanoseconds; a time counts from 1970. */
#ifndef RDM1_BASE_CLOCK_H
#define RDM1_BASE_CLOCK_H

#include <glib.h>
#include <stdint.h>

#define RDM1_MILLISECOND INT64_C(1000000)
#define RDM1_SECOND INT64_C(1000000000)
/* A time later than any real one, to which a duration can still be added without overflow. */
#define RDM1_NEVER (INT64_MAX / 4 * 3)

enum {
    RDM1_DURATION_SIZE = 32,
    RDM1_TIME_SIZE = 48,
};

/* Clamps a file's timestamp, so that any two times can be subtracted whatever the file claims. */
static inline int64_t rdm1_time(int64_t seconds, int64_t ns)
{
    return CLAMP(seconds, 0, UINT32_MAX) * RDM1_SECOND + CLAMP(ns, 0, 4 * RDM1_SECOND);
}

/* Adds two non-negative times or durations, saturating at RDM1_NEVER. */
static inline int64_t rdm1_later(int64_t ns, int64_t duration)
{
    return duration < RDM1_NEVER - ns ? ns + duration : RDM1_NEVER;
}

/* Formats a duration as "0.640 ms", "12.9 s", "10 min 3 s" or "2 h 5 min", in any locale. Returns `text`. */
const char *rdm1_duration(int64_t ns, char text[RDM1_DURATION_SIZE]);
/* Formats a time as RFC 3339 in UTC: "2025-03-01T17:04:05.123456Z". Returns `text`. */
const char *rdm1_utc_time(int64_t ns, char text[RDM1_TIME_SIZE]);
/* Formats a local time, for comparing with a kernel log: "2025-03-01 18:04:05.123 +01:00". Returns `text`. */
const char *rdm1_local_time(int64_t ns, char text[RDM1_TIME_SIZE]);

#endif
