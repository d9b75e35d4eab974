/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which findings fail a capture. */
#ifndef RDM1_REPORT_POLICY_H
#define RDM1_REPORT_POLICY_H

#include "core/analysis/finding.h"

enum rdm1_judged {
    RDM1_JUDGE_BOTH,
    RDM1_JUDGE_CLIENT,
    RDM1_JUDGE_SERVER,
    RDM1_JUDGE_ADDRESS
};

struct rdm1_policy {
    enum rdm1_severity fail_on;
    bool allowed[RULE_COUNT], denied[RULE_COUNT];
    enum rdm1_judged judged;
    struct rdm1_endpoint address; /* with a port of 0, any */
};

/* Warnings fail: each means that a call was lost, late, refused or garbled. */
#define RDM1_DEFAULT_POLICY ((struct rdm1_policy){.fail_on = RDM1_WARNING})

/* Whether the policy is about this end. */
bool rdm1_policy_judges(const struct rdm1_policy *policy, const struct rdm1_connection *connection, int side);
/* With `no_message`, what kept the link from carrying any fails whatever its severity. */
bool rdm1_policy_fails(const struct rdm1_policy *policy, const struct rdm1_finding *finding, bool no_message);

#endif
