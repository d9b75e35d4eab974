/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The result of checking one capture. */
#ifndef RDM1_CHECK_RESULT_H
#define RDM1_CHECK_RESULT_H

#include "core/report/verdict.h"
#include "options.h"

/* These are the exit statuses; of several captures, the highest counts. */
enum verdict {
    VERDICT_PASS = RDM1_PASS,
    VERDICT_FAIL = RDM1_FAIL,
    VERDICT_ERROR = RDM1_NO_VERDICT,
};

struct result {
    char **paths; /* several with --join, which sorts them by time */
    size_t path_count;
    struct rdm1_report *report;
    enum verdict verdict;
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
enum verdict overall_verdict(const struct result *results, size_t count);

/* Returns "a.pcapng" or "a.pcapng and 3 more", to be freed with g_free. */
char *result_name(const struct result *result);
/* A sentence on why not all of the capture was read, to be freed with g_free; or NULL. */
char *result_remark(const struct result *result);

#endif
