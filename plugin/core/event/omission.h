/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An excerpt is a capture from which rdm1cap has left packets out on purpose. An omission is one run of a
 * connection's packets that an excerpt lacks. Unlike a loss, an omission records the connection's state at
 * its end, so the analysis can resume from there, and knows which replies were not left out.
 */
#ifndef RDM1_EVENT_OMISSION_H
#define RDM1_EVENT_OMISSION_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/codec/message.h"

enum rdm1_side_value {
    RDM1_SIDE_NEXT,      /* the PSN or TCP sequence number that follows all that the side has sent */
    RDM1_SIDE_ACKED,     /* the one that follows all that its peer has ACKed */
    RDM1_SIDE_REST,      /* bytes from NEXT to the start of an RDM1 frame or an FPDU */
    RDM1_SIDE_IN_FLIGHT, /* the side's calls that await a reply */
    RDM1_SIDE_CREDITS,   /* how many more calls the side may send */
    RDM1_SIDE_GRANTED,   /* the grant in the latest reply to the side; 0 before the first */
    RDM1_SIDE_VALUES
};

/* The state of one side of a connection between two packets. */
struct rdm1_side_state {
    uint32_t known; /* a bit for each value */
    uint32_t values[RDM1_SIDE_VALUES];
};

struct rdm1_omission {
    uint64_t packets; /* 0 if this only supplies a state that the previous omission could not */
    struct rdm1_side_state sides[2];
    /*
     * For each side, NULL or the XIDs of pending calls whose replies the excerpt has if the whole capture
     * did. A call is listed once, at the first omission that follows it.
     */
    GArray *waiting[2];
    enum rdm1_encoding encoding; /* the encoding that an RDM1 connection had settled on */
};

static inline bool rdm1_side_knows(const struct rdm1_side_state *state, enum rdm1_side_value value)
{
    return state->known >> value & 1;
}

static inline void rdm1_side_set(struct rdm1_side_state *state, enum rdm1_side_value value, uint32_t number)
{
    state->known |= 1U << value;
    state->values[value] = number;
}

#endif
