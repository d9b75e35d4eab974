/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The policy that decides which findings fail a capture. */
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
    struct rdm1_endpoint address; /* for RDM1_JUDGE_ADDRESS; port 0 matches any port */
};

/* Warnings fail by default, since each means that a call was lost, late, refused or garbled. */
#define RDM1_DEFAULT_POLICY ((struct rdm1_policy){.fail_on = RDM1_WARNING})

/* Whether the policy holds this end of the connection to account. */
bool rdm1_policy_judges(const struct rdm1_policy *policy, const struct rdm1_connection *connection, int side);
/*
 * Whether a finding fails the capture. With `no_message`, the capture has no message, and a finding that
 * ended a link fails whatever its severity.
 */
bool rdm1_policy_fails(const struct rdm1_policy *policy, const struct rdm1_finding *finding, bool no_message);

#endif
