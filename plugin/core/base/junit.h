/* SPDX-License-Identifier: GPL-2.0-or-later */
/* JUnit XML, as CI servers read it. Any text may be given: it is made printable, but for a body's line ends.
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
    double seconds; /* left out when it is 0 */
    enum rdm1_junit_result result;
    const char *type, *message, *body; /* of the result; each may be NULL */
    const char *output;                /* or NULL */
};

struct rdm1_junit *rdm1_junit_new(const char *name);
/* Cases belong to the suite that was begun last. */
void rdm1_junit_suite(struct rdm1_junit *junit, const char *name, double seconds);
void rdm1_junit_case(struct rdm1_junit *junit, const struct rdm1_junit_case *test);
/* Appends the document, and frees it. */
void rdm1_junit_end(struct rdm1_junit *junit, GString *out);

#endif
