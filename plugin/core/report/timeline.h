/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Accounts for one link's time, in total and for each interval. Periods arrive only roughly in order, so
 * their starts and ends are sorted in a buffer, and the oldest are swept out of it into the totals. Memory is
 * bounded: when the intervals run out, they are merged in pairs.
 */
#ifndef RDM1_REPORT_TIMELINE_H
#define RDM1_REPORT_TIMELINE_H

#include "core/analysis/link.h"

enum {
    RDM1_MAX_INTERVALS = 1000,
    RDM1_LONGEST_GAPS = 3,
};

/*
 * The shares of a link's time. While calls wait, the time is split evenly among them, and each call's part
 * goes to one share.
 */
enum rdm1_share {
    RDM1_SHARE_IDLE,
    RDM1_SHARE_RECOVERY,
    RDM1_SHARE_PAUSED,
    RDM1_SHARE_TRANSFER,
    RDM1_SHARE_ROUND_TRIP,
    RDM1_SHARE_SERVER,
    RDM1_SHARE_UNKNOWN,
    RDM1_SHARES
};

/* Each share's key for JSON ("round_trip") and label for people ("round trip"). */
extern const struct rdm1_share_name {
    const char *key, *label;
} rdm1_share_names[RDM1_SHARES];

struct rdm1_time_spent {
    double share_ns[RDM1_SHARES];
    double depth_ns;  /* the integral over time of the number of waiting calls */
    double window_ns; /* the integral over time of the smaller window's size */
    double full_ns[RDM1_WINDOWS];
};

struct rdm1_interval {
    struct rdm1_time_spent spent;
    uint64_t calls, bytes; /* the replies in the interval, and their file data */
    double response_ns;    /* the sum of their response times */
};

struct rdm1_timeline {
    int64_t origin_ns, last_reply_ns;
    struct rdm1_time_spent until_last_reply;   /* final after rdm1_timeline_finish */
    uint32_t sizes[RDM1_WINDOWS];              /* each window's size at the last reply */
    uint32_t full_sizes[RDM1_WINDOWS];         /* each window's size when it was last full */
    double longest_gaps_ns[RDM1_LONGEST_GAPS]; /* the longest idle gaps between calls, in ascending order */
    int64_t interval_ns;
    GArray *intervals;

    uint32_t links; /* the number of links that share the memory for timelines */
    uint64_t replies;
    struct rdm1_mark *marks;
    uint32_t mark_count, mark_room;
    bool unsorted;
    int64_t swept_ns, stop_ns;
    int32_t active[RDM1_PERIODS];
    uint32_t windows[RDM1_WINDOWS],
        latest_sizes[RDM1_WINDOWS]; /* the windows' sizes at the sweep's time, and at the latest mark */
    bool past_last_reply;
    double idle_before_gap_ns;
    struct rdm1_time_spent spent, spent_in_intervals;
    int64_t in_intervals_ns;
};

void rdm1_timeline_init(struct rdm1_timeline *timeline, int64_t origin_ns);
void rdm1_timeline_clear(struct rdm1_timeline *timeline);

/* These two take the arguments of `period` and `window` in struct rdm1_listener. */
void rdm1_timeline_period(struct rdm1_timeline *timeline, enum rdm1_period kind, int64_t from_ns,
                          int64_t to_ns);
void rdm1_timeline_window(struct rdm1_timeline *timeline, enum rdm1_window window, int64_t ns, uint32_t size);
void rdm1_timeline_reply(struct rdm1_timeline *timeline, int64_t ns, int64_t response_ns, uint64_t bytes);

/*
 * Returns a fully swept copy, extended to `end_ns` if calls are still waiting. The caller must clear the
 * copy.
 */
struct rdm1_timeline rdm1_timeline_finish(const struct rdm1_timeline *timeline, int64_t end_ns);

void rdm1_interval_add(struct rdm1_interval *to, const struct rdm1_interval *from);
double rdm1_time_spent_total(const struct rdm1_time_spent *spent);

#endif
