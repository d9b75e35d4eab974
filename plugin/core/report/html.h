/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes reports as one self-contained HTML page, with no scripts. */
#ifndef RDM1_REPORT_HTML_H
#define RDM1_REPORT_HTML_H

#include "verdict.h"

/* One capture's part of the page. */
struct rdm1_html_capture {
    const char *name;
    enum rdm1_verdict verdict;
    const char *no_verdict_reason; /* why there is no verdict, or NULL */
    const char *remark;            /* a remark on how the file was read, or NULL */
    const struct rdm1_report *report;
};

/*
 * Appends the page. It is under a megabyte for one capture; with many, the later ones get only their
 * diagnosis.
 */
void rdm1_html(GString *out, const char *title, const struct rdm1_html_capture *captures, size_t count);

#endif
