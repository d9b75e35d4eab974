/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prints the rule table as the Markdown tables of docs/findings.md. */
#include <stdio.h>

#include "core/analysis/rules/rule.h"

enum section {
    LINK,
    PROTOCOL,
    CAPTURE,
    FRAMING,
    SECTIONS
};

static enum section section_of(const struct rdm1_rule *rule)
{
    if (rule->of_framing)
        return FRAMING;
    return rule->topic == RDM1_LINK ? LINK : rule->topic == RDM1_CAPTURE ? CAPTURE : PROTOCOL;
}

static const char *blamed_by(const struct rdm1_rule *rule)
{
    return rule->blames ? rule->blames : rule->topic == RDM1_CAPTURE ? "nobody" : "the sender";
}

int main(void)
{
    static const char *const titles[SECTIONS] = {
        [LINK] = "Why a link failed or was slow",
        [PROTOCOL] = "Headers, credits and chunks",
        [CAPTURE] = "The capture",
        [FRAMING] = "Framing and decoding",
    };

    for (enum section section = 0; section < SECTIONS; section++) {
        printf("\n## %s\n\n| Name | Severity | When | Blames | Source |\n|---|---|---|---|---|\n",
               titles[section]);
        for (const struct rdm1_rule *rule = rdm1_rules; rule < rdm1_rules + RULE_COUNT; rule++)
            if (section_of(rule) == section)
                printf("| `%s` | %s | %s | %s | %s |\n", rule->name, rdm1_severity_name(rule->severity),
                       rule->summary, blamed_by(rule), rule->reference);
    }
    return putchar('\n') == EOF || fflush(stdout) != 0;
}
