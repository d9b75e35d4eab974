/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fuzzes the whole engine. The input is one byte of options, and then a capture's packets. */
#include "fuzz.h"

#include "checked_engine.h"
#include "packet_step.h"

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
