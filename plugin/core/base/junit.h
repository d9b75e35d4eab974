/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes JUnit XML for CI servers. Any text may be given: unprintable characters are escaped, except for a
 * body's newlines.
 */
#ifndef RDM1_BASE_JUNIT_H
#define RDM1_BASE_JUNIT_H

#include <glib.h>

enum rdm1_junit_result {
    RDM1_JUNIT_PASSED,
    RDM1_JUNIT_FAILURE,
    RDM1_JUNIT_ERROR,
    RDM1_JUNIT_SKIPPED
};

struct rdm1_junit_case {
    const char *name;
    double seconds; /* omitted if 0 */
    enum rdm1_junit_result result;
    const char *type, *message, *body; /* the details of the result; each may be NULL */
    const char *output;                /* or NULL */
};

struct rdm1_junit *rdm1_junit_new(const char *name);
/* Starts a suite, to which the following cases belong. */
void rdm1_junit_suite(struct rdm1_junit *junit, const char *name, double seconds);
void rdm1_junit_case(struct rdm1_junit *junit, const struct rdm1_junit_case *test);
/* Appends the document to `out`, and frees `junit`. */
void rdm1_junit_end(struct rdm1_junit *junit, GString *out);

#endif
