/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report for a ticket: one page with the engine's HTML for each capture. */
#include "report.h"

#include "core/report/html.h"

void report_html(GString *out, const struct result *results, size_t count)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    struct rdm1_html_capture *captures = g_new(struct rdm1_html_capture, count);

    for (size_t i = 0; i < count; i++) {
        char *name = result_name(&results[i]), *remark = result_remark(&results[i]);
        g_ptr_array_add(texts, name);
        g_ptr_array_add(texts, remark);
        captures[i] = (struct rdm1_html_capture){name, (enum rdm1_verdict)results[i].verdict,
                                                 results[i].error, remark, results[i].report};
    }

    g_autofree char *title =
        g_strdup_printf("%s: %s%s", rdm1_verdict_word((enum rdm1_verdict)overall_verdict(results, count)),
                        results[0].paths[0], count > 1 ? " and others" : "");
    rdm1_html(out, title, captures, count);
    g_free(captures);
}
