/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What lies between messages: junk from a peer, and what the capture lacks. */
#ifndef RDM1_RULES_FRAMING_H
#define RDM1_RULES_FRAMING_H

#include "core/analysis/judge.h"

enum rdm1_limit_kind {
    RDM1_LIMIT_HELD_BYTES,
    RDM1_LIMIT_CONNECTIONS,
    RDM1_LIMIT_CALLS
};

/* The event is a missing range. */
void rdm1_report_gap(struct rdm1_judge *judge);
/* `ending` is what cut an unfinished frame short. */
void rdm1_report_junk(struct rdm1_judge *judge, const struct rdm1_junk *junk, uint32_t frame,
                      const char *ending);
/* Once in a capture for each kind. */
void rdm1_report_limit(struct rdm1_judge *judge, enum rdm1_limit_kind kind);

#endif
