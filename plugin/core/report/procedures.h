/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Response times, bytes and errors for each RPC procedure. */
#ifndef RDM1_REPORT_PROCEDURES_H
#define RDM1_REPORT_PROCEDURES_H

#include "core/analysis/listener.h"
#include "histogram.h"

enum {
    /* Procedures beyond this number are counted as "unknown". */
    RDM1_MAX_PROCEDURES = 1000,
    /* A procedure's kinds of error beyond this number are counted as "other". */
    RDM1_MAX_ERROR_KINDS = 128,
};

struct rdm1_error_count {
    uint64_t key;
    uint64_t count;
    char name[RDM1_NAME_SIZE];
};

struct rdm1_procedure_totals {
    struct rdm1_procedure procedure;
    struct rdm1_histogram times;
    double total_ns;
    uint64_t bytes;
    GArray *errors; /* of struct rdm1_error_count, in order of first occurrence */
};

struct rdm1_procedures {
    GPtrArray *sorted; /* of struct rdm1_procedure_totals */
    /* A cache of the totals, by the low bits of the procedure's or the operation's number. */
    struct rdm1_procedure_totals *recent[64];
};

void rdm1_procedures_init(struct rdm1_procedures *procedures);
void rdm1_procedures_add(struct rdm1_procedures *procedures, const struct rdm1_exchange *exchange);
/* Returns a new array that points to the same totals, sorted by total time, longest first. */
GPtrArray *rdm1_procedures_by_time(const struct rdm1_procedures *procedures);
void rdm1_procedures_clear(struct rdm1_procedures *procedures);

#endif
