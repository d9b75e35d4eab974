/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "finding.h"

struct rdm1_finding *rdm1_finding_new(const struct rdm1_finding *draft, char *text)
{
    struct rdm1_finding *finding = g_rc_box_new(struct rdm1_finding);

    *finding = *draft;
    rdm1_connection_ref(finding->connection);
    rdm1_finding_ref(finding->cause);
    finding->text = text;
    return finding;
}

struct rdm1_finding *rdm1_finding_ref(struct rdm1_finding *finding)
{
    return finding ? g_rc_box_acquire(finding) : NULL;
}

static void clear(gpointer data)
{
    struct rdm1_finding *finding = data;

    rdm1_connection_unref(finding->connection);
    rdm1_finding_unref(finding->cause);
    g_free(finding->text);
}

void rdm1_finding_unref(void *finding)
{
    if (finding)
        g_rc_box_release_full(finding, clear);
}

void rdm1_finding_reword(struct rdm1_finding *finding, const char *format, ...)
{
    va_list arguments;

    if (!finding)
        return;
    g_free(finding->text);
    va_start(arguments, format);
    finding->text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void rdm1_finding_set_cause(struct rdm1_finding *finding, struct rdm1_finding *cause)
{
    rdm1_finding_ref(cause);
    rdm1_finding_unref(finding->cause);
    finding->cause = cause;
}
