/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a step of a fuzz input into a captured packet. */
#ifndef RDM1_TESTS_PACKET_STEP_H
#define RDM1_TESTS_PACKET_STEP_H

#include "core/engine.h"
#include "core/net/link.h"
#include "fuzz.h"

/*
 * The step's kind encodes the link type, a hint and the time that passes. Its argument says how much a snap
 * length cut off.
 */
static inline struct rdm1_captured packet_of(const struct fuzz_step *step, int64_t *ns)
{
    static const uint32_t links[] = {RDM1_LINK_RAW, RDM1_LINK_ETHERNET, RDM1_LINK_INFINIBAND, RDM1_LINK_ERF};
    int64_t pause = RDM1_MILLISECOND << (step->kind >> 3 & 15);

    *ns += step->kind & 0x80 ? -pause : pause;
    return (struct rdm1_captured){{step->bytes, step->size, step->size + 8U * (step->argument & 0x7f)},
                                  *ns,
                                  .link_type = links[step->kind & 3],
                                  .hint = step->kind & 4          ? RDM1_HINT_RDM1
                                          : step->argument & 0x80 ? RDM1_HINT_ROCE
                                                                  : RDM1_HINT_NONE};
}

#endif
