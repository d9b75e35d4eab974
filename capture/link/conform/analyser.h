/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs the engine's rules over one connection, and records it if the run has a recording. The engine sees a
 * message of the peer's when the case receives that message, and no sooner.
 */
#ifndef RDM1_LINK_CONFORM_ANALYSER_H
#define RDM1_LINK_CONFORM_ANALYSER_H

#include "core/engine.h"
#include "core/report/policy.h"
#include "link/commands/connection.h"

struct analyser {
    struct rdm1_policy policy;    /* which findings count: at first, the peer's errors */
    struct rdm1_finding *finding; /* the first that does, or NULL */
    uint32_t frame;               /* the latest, counted over every connection as in the recording */

    struct recording *recording;
    struct rdm1_engine *engine;
    GByteArray *packet;
};

/* Zero it before the first connection. Detach after the connection is closed. */
void analyser_attach(struct analyser *analyser, struct connection *connection, const struct run *run);
void analyser_detach(struct analyser *analyser);

/* The finding in words, in a new string. */
char *analyser_describe(const struct analyser *analyser);

#endif
