/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The report on a whole capture, gathered by a listener in bounded memory. Counts are exact; lists stop at a
 * limit.
 */
#ifndef RDM1_REPORT_REPORT_H
#define RDM1_REPORT_REPORT_H

#include "core/analysis/coverage.h"
#include "links.h"
#include "policy.h"
#include "procedures.h"

enum {
    /* For each rule, this many failing findings are listed, and as many that do not fail. */
    RDM1_LISTED_PER_RULE = 1000,
    RDM1_LISTED_CONNECTIONS = 1000,
    RDM1_LISTED_INTERFACES = 1000,
    RDM1_LISTED_COUNTERS = 64,
    RDM1_SLOWEST = 10,
};

struct rdm1_slow {
    struct rdm1_exchange exchange;
    struct rdm1_connection *connection;
    uint32_t reply_frame;
};

struct rdm1_listed_interface {
    uint32_t id;
    char description[];
};

/* An adapter counter that rose during the capture. */
struct rdm1_adapter_counter {
    uint64_t rise;
    char name[RDM1_NAME_SIZE];
};

struct rdm1_report {
    struct rdm1_policy policy;
    uint64_t packets, messages, connection_count;
    uint64_t counts[RULE_COUNT];
    uint64_t failing[RULE_COUNT];
    bool judged_end_seen;
    GPtrArray *findings;                    /* in frame order */
    GPtrArray *connections;                 /* in order of their numbers */
    GPtrArray *interfaces;                  /* one for each distinct description */
    struct rdm1_slow slowest[RDM1_SLOWEST]; /* slowest first */
    uint32_t slow_count;
    struct rdm1_procedures procedures;
    struct rdm1_links links;
    GArray *counters; /* of struct rdm1_adapter_counter */
    struct rdm1_coverage coverage;

    /*
     * The closed findings: the count of all, the count of unlisted ones that fail, and those that are listed.
     */
    uint64_t closed_counts[RULE_COUNT], unlisted_failing[RULE_COUNT];
    uint32_t listed[RULE_COUNT][2];
    GPtrArray *closed;
    GHashTable *open; /* the findings that may still change */
    GHashTable *descriptions;
};

struct rdm1_report *rdm1_report_new(const struct rdm1_policy *policy);
void rdm1_report_free(struct rdm1_report *report);

struct rdm1_listener rdm1_report_listener(struct rdm1_report *report);
/*
 * Brings the report up to date, including the open findings. The report can then be read until the next
 * packet is fed. The end of the capture refreshes it too.
 */
void rdm1_report_refresh(struct rdm1_report *report, const struct rdm1_coverage *coverage);

bool rdm1_report_fails(const struct rdm1_report *report, const struct rdm1_finding *finding);
/* The reason's name in JSON, such as "fin". NULL for RDM1_OPEN. */
const char *rdm1_close_reason_name(enum rdm1_close_reason reason);

#endif
