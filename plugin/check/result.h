/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The result of checking one capture. */
#ifndef RDM1_CHECK_RESULT_H
#define RDM1_CHECK_RESULT_H

#include "core/report/verdict.h"
#include "options.h"

struct result {
    char **paths; /* several with --join, which sorts them by time */
    size_t path_count;
    struct rdm1_report *report;
    enum rdm1_verdict verdict;
    char *error; /* why the capture, or part of it, was not checked */
    bool cut_short, interrupted, by_tshark;
    double seconds;
    /* These two are for the progress line. */
    _Atomic unsigned permille;
    _Atomic uint64_t packets;
};

void result_clear(struct result *result);
/* Sets the verdict. The report must be complete. */
void result_judge(struct result *result, const struct options *options);
enum rdm1_verdict overall_verdict(const struct result *results, size_t count);

/* Returns "a.pcapng" or "a.pcapng and 3 more", to be freed with g_free. */
char *result_name(const struct result *result);
/* A sentence on why not all of the capture was read, to be freed with g_free; or NULL. */
char *result_remark(const struct result *result);

#endif
