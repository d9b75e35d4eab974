/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls of one requester that wait for longer than the limit. One stall is one finding, on its oldest call.
 */
#ifndef RDM1_RULES_STALLS_H
#define RDM1_RULES_STALLS_H

#include "core/analysis/judge.h"

/* How a call fared where it was first sent. */
struct rdm1_first_sending {
    struct rdm1_connection *connection;
    int side;
    bool acknowledged;
    bool abandoned; /* NAKed, and never sent again there */
};

struct rdm1_stalls {
    struct rdm1_stall *current;
};

/* Whether a wait of this long is one. */
bool rdm1_is_stall(const struct rdm1_capture_state *capture, int64_t ns);

/* The event is the late reply to judge->call. With `older`, a call that began before it is still waiting. */
void rdm1_stalls_answered(struct rdm1_stalls *stalls, struct rdm1_judge *judge,
                          const struct rdm1_first_sending *first, bool older);
/* judge->call is the oldest of `waiting` calls that never got a reply, and has waited for `ns`. */
void rdm1_stalls_hung(struct rdm1_stalls *stalls, struct rdm1_judge *judge,
                      const struct rdm1_first_sending *first, uint64_t waiting, int64_t ns);
/* No older call will be answered now. */
void rdm1_stalls_finish(struct rdm1_stalls *stalls, struct rdm1_judge *judge);
void rdm1_stalls_clear(struct rdm1_stalls *stalls);

#endif
