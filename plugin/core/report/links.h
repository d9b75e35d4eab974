/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The totals of each link. A link is all the connections from one client host to one server host. */
#ifndef RDM1_REPORT_LINKS_H
#define RDM1_REPORT_LINKS_H

#include "core/analysis/listener.h"
#include "timeline.h"

enum {
    /* Links beyond this number are left out of the report. */
    RDM1_MAX_LINKS = 4096,
    /* How many procedures are tracked for each link: those with the most time on the server. */
    RDM1_LINK_PROCEDURES = 6,
};

/* One procedure's time on the server, with the sums for a regression of that time on the calls in flight. */
struct rdm1_server_time {
    struct rdm1_procedure procedure;
    double count, ns, depth, depth_squared, depth_by_ns;
};

struct rdm1_link_totals {
    struct rdm1_link link;
    uint32_t first_frame;
    uint64_t calls, bytes_read, bytes_written;
    uint64_t slots_hidden; /* the number of replies whose session slots could not be read */
    struct rdm1_server_time server_times[RDM1_LINK_PROCEDURES];
    struct rdm1_timeline timeline;
};

struct rdm1_links {
    GHashTable *by_hosts;
    struct rdm1_link_totals *latest;
    uint64_t latest_serial; /* the serial number of the link in `latest`; 0 if there is none */
    bool overflowed;
    GPtrArray *busiest; /* copies of the totals with finished timelines, made by rdm1_links_refresh */
};

void rdm1_links_init(struct rdm1_links *links);
void rdm1_links_clear(struct rdm1_links *links);

/* Finds a link's totals, or adds them with `ns` as their start. Returns NULL if there are too many links. */
struct rdm1_link_totals *rdm1_links_find(struct rdm1_links *links, const struct rdm1_link *link, int64_t ns);
void rdm1_links_add_message(struct rdm1_links *links, const struct rdm1_message_info *message);
/* Rebuilds `busiest` for a capture that has reached `end_ns`. */
void rdm1_links_refresh(struct rdm1_links *links, int64_t end_ns);

/* The time from the link's first call to its last reply. */
static inline int64_t rdm1_link_duration(const struct rdm1_link_totals *totals)
{
    return totals->timeline.last_reply_ns - totals->timeline.origin_ns;
}

/* A share as a fraction of the link's duration. If the duration is 0, the unknown share is 1. */
double rdm1_link_share(const struct rdm1_link_totals *totals, enum rdm1_share share);
double rdm1_link_depth(const struct rdm1_link_totals *totals);
/* The window that was full for longer, or else the smaller one. RDM1_WINDOWS if neither size is known. */
enum rdm1_window rdm1_link_window(const struct rdm1_link_totals *totals);
uint32_t rdm1_link_window_size(const struct rdm1_link_totals *totals, enum rdm1_window window);
double rdm1_link_full_share(const struct rdm1_link_totals *totals, enum rdm1_window window);
/* Returns "credits" or "slots". */
const char *rdm1_window_name(enum rdm1_window window);

#endif
