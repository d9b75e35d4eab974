/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times, bytes and errors of the exchanges of each procedure. */
#ifndef RDM1_REPORT_PROCEDURES_H
#define RDM1_REPORT_PROCEDURES_H

#include "core/analysis/listener.h"
#include "histogram.h"

enum {
    /* The rest count as unknown. */
    RDM1_MAX_PROCEDURES = 1000,
    /* Of one procedure. The rest are "other". */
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
    GArray *errors; /* of struct rdm1_error_count, in the order of their first */
};

struct rdm1_procedures {
    GPtrArray *sorted; /* of struct rdm1_procedure_totals */
};

void rdm1_procedures_init(struct rdm1_procedures *procedures);
void rdm1_procedures_add(struct rdm1_procedures *procedures, const struct rdm1_exchange *exchange);
/* A new array of the same totals, those with the most time first. */
GPtrArray *rdm1_procedures_by_time(const struct rdm1_procedures *procedures);
void rdm1_procedures_clear(struct rdm1_procedures *procedures);

#endif
