/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairs a connection's calls with their replies, and passes each message to the rules. */
#ifndef RDM1_ANALYSIS_EXCHANGE_H
#define RDM1_ANALYSIS_EXCHANGE_H

#include "state.h"

/* Handles an RDM1_EVENT_SEND. `may_wait` and the result are as for `take` in struct rdm1_event_sink. */
enum rdm1_need rdm1_exchange_take(struct rdm1_state *state, struct rdm1_judge *judge, unsigned may_wait);

#endif
