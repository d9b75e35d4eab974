/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The whole engine: a byte of options, then a capture's packets. */
#include "fuzz.h"

#include "checked_engine.h"

/* A step's kind has the link type, a hint, and how much time passes; its argument, what a snap length cut. */
static struct rdm1_captured packet_of(const struct fuzz_step *step, int64_t *ns)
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int64_t ns = 1700000000 * RDM1_SECOND;

    if (size-- == 0)
        return 0;

    struct checked_engine *checked = checked_engine_new(*data++);
    for (struct fuzz_step step = {0}; fuzz_next_step(&data, &size, &step);)
        checked_engine_feed(checked, packet_of(&step, &ns));
    checked_engine_finish(checked);
    return 0;
}
