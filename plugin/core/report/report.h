/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is said of a whole capture, gathered in bounded memory. Counts are exact; lists stop at a limit. */
#ifndef RDM1_REPORT_REPORT_H
#define RDM1_REPORT_REPORT_H

#include "core/analysis/coverage.h"
#include "policy.h"
#include "procedures.h"

enum {
    /* Of each rule's findings, as many that fail the capture and as many that do not. */
    RDM1_LISTED_PER_RULE = 1000,
    RDM1_LISTED_CONNECTIONS = 1000,
    RDM1_LISTED_INTERFACES = 1000,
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

struct rdm1_report {
    struct rdm1_policy policy;
    uint64_t packets, messages, connection_count;
    uint64_t counts[RULE_COUNT];
    uint64_t failing[RULE_COUNT];
    bool judged_end_seen;
    GPtrArray *findings;                    /* in frame order */
    GPtrArray *connections;                 /* by number */
    GPtrArray *interfaces;                  /* that have a description, each once */
    struct rdm1_slow slowest[RDM1_SLOWEST]; /* slowest first */
    uint32_t slow_count;
    struct rdm1_procedures procedures;
    struct rdm1_coverage coverage;

    uint32_t listed[RULE_COUNT][2];
    GHashTable *descriptions;
};

struct rdm1_report *rdm1_report_new(const struct rdm1_policy *policy);
void rdm1_report_free(struct rdm1_report *report);

/* What fills the report in. Until the capture's end, its lists are in no order and lack the open findings. */
struct rdm1_listener rdm1_report_listener(struct rdm1_report *report);

bool rdm1_report_fails(const struct rdm1_report *report, const struct rdm1_finding *finding);
/* The earliest link failure, or failing that what held the link up; NULL when it did neither. */
const struct rdm1_finding *rdm1_report_cause(const struct rdm1_report *report);
/* By one of its ends, as against rejected or broken. */
bool rdm1_was_closed(const struct rdm1_connection *connection);
/* Most of its time, and enough for a person to notice. */
bool rdm1_lost_time_on_recovery(const struct rdm1_exchange *exchange);
/* "fin"; NULL for RDM1_OPEN. */
const char *rdm1_close_reason_name(enum rdm1_close_reason reason);

#endif
