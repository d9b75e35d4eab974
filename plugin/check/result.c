/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "result.h"

#include <inttypes.h>

void result_clear(struct result *result)
{
    g_free(result->error);
    g_clear_pointer(&result->report, rdm1_report_free);
}

void result_judge(struct result *result, const struct options *options)
{
    const struct rdm1_verdict_inputs inputs = {result->cut_short, options->min_coverage, options->judged};

    result->verdict =
        result->error ? RDM1_NO_VERDICT : rdm1_report_verdict(result->report, &inputs, &result->error);
}

enum rdm1_verdict overall_verdict(const struct result *results, size_t count)
{
    enum rdm1_verdict worst = RDM1_PASS;

    for (size_t i = 0; i < count; i++)
        worst = MAX(worst, results[i].verdict);
    return worst;
}

char *result_name(const struct result *result)
{
    return result->path_count > 1
               ? g_strdup_printf("%s and %zu more", result->paths[0], result->path_count - 1)
               : g_strdup(result->paths[0]);
}

char *result_remark(const struct result *result)
{
    if (result->interrupted)
        return g_strdup_printf("The check was interrupted after frame %" PRIu64 ".", result->report->packets);
    if (result->cut_short && result->path_count > 1)
        return g_strdup("A file of the set is cut short in the middle of a packet.");
    if (result->cut_short)
        return g_strdup_printf(
            "The file is cut short in the middle of a packet; it was checked up to frame %" PRIu64 ".",
            result->report->packets);
    return NULL;
}
