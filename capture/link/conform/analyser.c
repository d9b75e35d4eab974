/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyser.h"

static void on_finding(void *analyser, struct rdm1_finding *finding)
{
    struct analyser *a = analyser;

    if (!a->finding && finding->state != RDM1_FINDING_WITHDRAWN &&
        rdm1_policy_fails(&a->policy, finding, false))
        a->finding = rdm1_finding_ref(finding);
}

void analyser_attach(struct analyser *a, struct endpoint *endpoint)
{
    /* Turn off the analysis's stall detection: --timeout is conform's only time limit. */
    const struct rdm1_analysis_options options = {.stall_ms = 0, .max_message = RDM1_DEFAULT_MAX_MESSAGE};

    *a = (struct analyser){
        .policy = {RDM1_ERROR, .judged = endpoint->accepted ? RDM1_JUDGE_CLIENT : RDM1_JUDGE_SERVER},
        .listener = {.finding = on_finding, .context = a},
    };
    a->analysis = rdm1_analysis_new(&options, (struct rdm1_listeners){&a->listener, &a->listener + 1});

    struct rdm1_event_sink sink = rdm1_analysis_sink(a->analysis);
    endpoint_observe(endpoint, &sink);
}

void analyser_detach(struct analyser *a)
{
    g_clear_pointer(&a->analysis, rdm1_analysis_free);
    g_clear_pointer(&a->finding, rdm1_finding_unref);
}

char *analyser_describe(const struct analyser *a, bool recorded)
{
    const struct rdm1_rule *rule = &rdm1_rules[a->finding->rule];
    g_autofree char *text = g_strdup_printf("%s: %s [%s]", rule->name, a->finding->text, rule->reference);

    if (recorded)
        return g_steal_pointer(&text);

    /* Without a recording, a frame number would refer to no file. */
    g_autoptr(GRegex) frame = g_regex_new("frame [0-9]+", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(frame, text, -1, 0, "an earlier message", 0, NULL);
}
