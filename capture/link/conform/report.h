/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the report of a conform run, as text, JSON or JUnit. */
#ifndef RDM1_LINK_CONFORM_REPORT_H
#define RDM1_LINK_CONFORM_REPORT_H

#include <stdio.h>

#include "case.h"
#include "link/commands/options.h"

enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_NONE,
};

struct report {
    const struct suite *suite;
    const struct outcome *outcomes;
    size_t count;
    enum verdict verdict;
    char *reason;        /* why there is no verdict; otherwise NULL */
    const char *command; /* how often the server's COMMAND was started, and how it ended; or NULL */
};

void report_write(FILE *out, enum format format, const struct report *report);
/* Writes the case's line for --list. */
void report_list_case(FILE *out, const struct suite *suite, const struct test_case *test);

#endif
