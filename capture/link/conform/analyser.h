/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs the engine's rules over one connection's events. The engine sees a message from the peer when the case
 * receives that message, so a result does not depend on which messages arrive together.
 */
#ifndef RDM1_LINK_CONFORM_ANALYSER_H
#define RDM1_LINK_CONFORM_ANALYSER_H

#include "core/analysis/analysis.h"
#include "core/report/policy.h"
#include "link/endpoint/endpoint.h"

struct analyser {
    struct rdm1_policy policy;    /* which findings fail the case: at first, the peer's errors */
    struct rdm1_finding *finding; /* the first finding that fails it, or NULL */
    struct rdm1_listener listener;
    struct rdm1_analysis *analysis; /* NULL while the analyser is detached */
};

/* The endpoint must be open. Detach the analyser after the endpoint is closed. */
void analyser_attach(struct analyser *analyser, struct endpoint *endpoint);
void analyser_detach(struct analyser *analyser);

/* The finding in words, in a new string. It names frames only if the connection is `recorded`. */
char *analyser_describe(const struct analyser *analyser, bool recorded);

#endif
