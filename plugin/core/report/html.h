/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report as one HTML page, without a script or a reference to anything outside it. */
#ifndef RDM1_REPORT_HTML_H
#define RDM1_REPORT_HTML_H

#include "verdict.h"

/* What a front end says of one capture. */
struct rdm1_html_capture {
    const char *name;
    enum rdm1_verdict verdict;
    const char *objection; /* or NULL */
    const char *remark;    /* on how the file was read, or NULL */
    const struct rdm1_report *report;
};

/* `title` is the page's. The page is under a megabyte for one capture; of many, the later ones get only their
 * diagnosis. */
void rdm1_html(GString *out, const char *title, const struct rdm1_html_capture *captures, size_t count);

#endif
