/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "clock.h"

#include <inttypes.h>
#include <stdio.h>

const char *rdm1_duration(int64_t ns, char text[RDM1_DURATION_SIZE])
{
    int64_t us = ns > 0 ? ns / 1000 : 0, tenths = (us + 50000) / 100000;
    int64_t seconds = (us + 500000) / 1000000, minutes = (seconds + 30) / 60;

    if (seconds >= 3600)
        snprintf(text, RDM1_DURATION_SIZE, "%" PRId64 " h %" PRId64 " min", minutes / 60, minutes % 60);
    else if (tenths > 1200)
        snprintf(text, RDM1_DURATION_SIZE, "%" PRId64 " min %" PRId64 " s", seconds / 60, seconds % 60);
    else if (us >= 1000000)
        snprintf(text, RDM1_DURATION_SIZE, "%" PRId64 ".%" PRId64 " s", tenths / 10, tenths % 10);
    else if (us >= 10000)
        snprintf(text, RDM1_DURATION_SIZE, "%" PRId64 " ms", (us + 500) / 1000);
    else
        snprintf(text, RDM1_DURATION_SIZE, "%" PRId64 ".%03" PRId64 " ms", us / 1000, us % 1000);
    return text;
}

/*
 * `before` and `after` are the formats for the text around the fraction of a second, which has `digits`
 * decimals.
 */
static const char *format_time(GDateTime *(*at)(gint64 seconds), int64_t ns, const char *before, int digits,
                               const char *after, char text[RDM1_TIME_SIZE])
{
    g_autoptr(GDateTime) time = at(MAX(ns, 0) / RDM1_SECOND);
    g_autofree char *start = g_date_time_format(time, before), *end = g_date_time_format(time, after);
    char fraction[16];

    snprintf(fraction, sizeof fraction, "%09" PRId64, MAX(ns, 0) % RDM1_SECOND);
    snprintf(text, RDM1_TIME_SIZE, "%s.%.*s%s", start, digits, fraction, end);
    return text;
}

const char *rdm1_utc_time(int64_t ns, char text[RDM1_TIME_SIZE])
{
    return format_time(g_date_time_new_from_unix_utc, ns, "%Y-%m-%dT%H:%M:%S", 6, "Z", text);
}

const char *rdm1_local_time(int64_t ns, char text[RDM1_TIME_SIZE])
{
    return format_time(g_date_time_new_from_unix_local, ns, "%Y-%m-%d %H:%M:%S", 3, " %:z", text);
}
