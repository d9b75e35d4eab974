/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Findings about the bytes between messages: junk from a peer, and gaps in the capture. */
#ifndef RDM1_RULES_FRAMING_H
#define RDM1_RULES_FRAMING_H

#include "core/analysis/judge.h"

enum rdm1_limit_kind {
    RDM1_LIMIT_HELD_BYTES,
    RDM1_LIMIT_CONNECTIONS,
    RDM1_LIMIT_CALLS
};

/* Raises the note, if any, for the current RDM1_EVENT_MISSING. */
void rdm1_raise_gap(struct rdm1_judge *judge);
/*
 * Raises a framing error. `ending` says what interrupted an unfinished RDM1 frame: "the connection closed".
 */
void rdm1_raise_junk(struct rdm1_judge *judge, const struct rdm1_junk *junk, uint32_t frame,
                     const char *ending);
/* Raises limit_reached, once in a capture for each kind of limit. */
void rdm1_raise_limit(struct rdm1_judge *judge, enum rdm1_limit_kind kind);

#endif
