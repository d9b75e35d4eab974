/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The figures of each link: all the connections from one client host to one server host. */
#ifndef RDM1_REPORT_LINKS_H
#define RDM1_REPORT_LINKS_H

#include "core/analysis/listener.h"
#include "timeline.h"

enum {
    /* Later ones are left out. */
    RDM1_MAX_LINKS = 4096,
    /* Of a link's procedures, those that have held the server longest. */
    RDM1_LINK_PROCEDURES = 6,
};

/* One procedure's time on the server, with the sums that show whether that grows with the depth. */
struct rdm1_server_time {
    struct rdm1_procedure procedure;
    double count, ns, depth, depth_squared, depth_by_ns;
};

struct rdm1_link_totals {
    struct rdm1_link link;
    uint32_t first_frame;
    uint64_t calls, bytes_read, bytes_written;
    uint64_t slots_hidden; /* replies */
    struct rdm1_server_time server_times[RDM1_LINK_PROCEDURES];
    struct rdm1_timeline timeline;
};

struct rdm1_links {
    GHashTable *by_hosts;
    struct rdm1_link_totals *latest;
    uint64_t latest_serial; /* of its link; those count from 1 */
    bool overflowed;
    GPtrArray *busiest; /* after rdm1_links_refresh: copies of the totals, with their timelines finished */
};

void rdm1_links_init(struct rdm1_links *links);
void rdm1_links_clear(struct rdm1_links *links);

/* The totals of a link on which something has happened at `ns`; NULL when there are too many links. */
struct rdm1_link_totals *rdm1_links_find(struct rdm1_links *links, const struct rdm1_link *link, int64_t ns);
void rdm1_links_add_message(struct rdm1_links *links, const struct rdm1_message_report *message);
/* The capture has gone on until `end_ns`. */
void rdm1_links_refresh(struct rdm1_links *links, int64_t end_ns);

/* From the first call to the last reply. */
static inline int64_t rdm1_link_duration(const struct rdm1_link_totals *totals)
{
    return totals->timeline.last_reply_ns - totals->timeline.origin_ns;
}

/* Of that time. Without any, all is unknown. */
double rdm1_link_share(const struct rdm1_link_totals *totals, enum rdm1_share share);
double rdm1_link_depth(const struct rdm1_link_totals *totals);
/* The window that was used up for longer, or else the smaller; RDM1_WINDOWS when neither is known. */
enum rdm1_window rdm1_link_window(const struct rdm1_link_totals *totals);
uint32_t rdm1_link_window_size(const struct rdm1_link_totals *totals, enum rdm1_window window);
double rdm1_link_full_share(const struct rdm1_link_totals *totals, enum rdm1_window window);
/* "credits" or "slots" */
const char *rdm1_window_name(enum rdm1_window window);

#endif
