/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairs a connection's calls with their replies, and hands each message to the families of rules. */
#ifndef RDM1_ANALYSIS_EXCHANGE_H
#define RDM1_ANALYSIS_EXCHANGE_H

#include "state.h"

/* The event is a Send. As `take` of struct rdm1_event_sink; `hosts` is that of reconnect.h. */
enum rdm1_need rdm1_exchange_take(struct rdm1_state *state, struct rdm1_judge *judge, unsigned may_wait);

#endif
