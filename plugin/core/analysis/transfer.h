/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the call that an RDMA Read or Write belongs to, and passes the operation and its data to the rules.
 */
#ifndef RDM1_ANALYSIS_TRANSFER_H
#define RDM1_ANALYSIS_TRANSFER_H

#include "state.h"

/*
 * Handles an RDMA Read, Read response or RDMA Write. `may_wait` and the result are as for `take` in struct
 * rdm1_event_sink.
 */
enum rdm1_need rdm1_transfer_take(struct rdm1_state *state, struct rdm1_judge *judge, unsigned may_wait);

#endif
