/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs the engine's rules over the events of one connection. The engine sees a peer's message only when the
 * case receives it, so the result does not depend on which messages arrived together.
 */
#ifndef RDM1_LINK_CONFORM_ANALYSER_H
#define RDM1_LINK_CONFORM_ANALYSER_H

#include "core/analysis/analysis.h"
#include "core/report/policy.h"
#include "link/endpoint/endpoint.h"

struct analyser {
    struct rdm1_policy policy;    /* selects the findings that fail the case; by default, the peer's errors */
    struct rdm1_finding *finding; /* the first finding that fails the case, or NULL */
    struct rdm1_listener listener;
    struct rdm1_analysis *analysis; /* NULL while the analyser is detached */
};

/* The endpoint must be open. Detach the analyser after the endpoint is closed. */
void analyser_attach(struct analyser *analyser, struct endpoint *endpoint);
void analyser_detach(struct analyser *analyser);

/* Describes the finding in a new string. Frame numbers appear only if the connection is `recorded`. */
char *analyser_describe(const struct analyser *analyser, bool recorded);

#endif
