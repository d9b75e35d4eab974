/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "policy.h"

bool rdm1_policy_judges(const struct rdm1_policy *policy, const struct rdm1_connection *connection, int side)
{
    connection = rdm1_connection_resolve(connection, &side);

    const struct rdm1_endpoint *end = &connection->ends.end[side];
    switch (policy->judged) {
    case RDM1_JUDGE_CLIENT:
        return side != !connection->client || connection->client == RDM1_NO_SIDE;
    case RDM1_JUDGE_SERVER:
        return side != connection->client;
    case RDM1_JUDGE_ADDRESS:
        return rdm1_same_host(end, &policy->address) &&
               (policy->address.port == 0 || policy->address.port == end->port ||
                (policy->address.port == connection->set_up.port && side != connection->client));
    default:
        return true;
    }
}

bool rdm1_policy_fails(const struct rdm1_policy *policy, const struct rdm1_finding *finding, bool no_message)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];

    if (policy->allowed[finding->rule] || !rdm1_policy_judges(policy, finding->connection, finding->side) ||
        (finding->provoked_by_peer && policy->judged != RDM1_JUDGE_BOTH))
        return false;
    return rule->severity >= policy->fail_on || policy->denied[finding->rule] || rule->always_fails ||
           (no_message && rule->effect == RDM1_ENDS_LINK);
}
