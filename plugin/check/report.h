/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the report as text, JSON, JUnit or HTML, and the list of rules as text or JSON. */
#ifndef RDM1_CHECK_REPORT_H
#define RDM1_CHECK_REPORT_H

#include <stdio.h>

#include "core/report/text.h"
#include "result.h"

void report_text(GString *out, const struct result *results, size_t count);
void report_junit(GString *out, const struct result *results, size_t count);
void report_html(GString *out, const struct result *results, size_t count);
void report_json(FILE *out, const struct result *results, size_t count, bool indented);
void rules_text(GString *out);
void rules_json(FILE *out);

#endif
