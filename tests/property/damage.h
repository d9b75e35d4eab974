/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways in which networks and recorders damage a capture. */
#ifndef RDM1_TESTS_DAMAGE_H
#define RDM1_TESTS_DAMAGE_H

#include "traffic.h"

struct damage {
    const char *name;
    bool harmless; /* the damage removes no information */
    enum network network;
    void (*apply)(GRand *random); /* or NULL */
    enum rdm1_evidence_gap limit; /* the coverage limit that the damage causes, if any */
};

/* Makes the two directions come from taps whose clocks differ. */
void skew(GRand *random);

extern const struct damage damages[];
extern const size_t damage_count;

#endif
