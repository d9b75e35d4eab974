/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Limits of the transports that the analysis must also know. docs/limits.md states them. */
#ifndef RDM1_EVENT_BOUNDS_H
#define RDM1_EVENT_BOUNDS_H

#include <stdbool.h>

#include "core/base/clock.h"

/* The order window. Two taps' clocks may differ by this much, so closer timestamps do not prove an order. */
#define RDM1_ORDER_WINDOW (50 * RDM1_MILLISECOND)

enum {
    RDM1_MAX_CONNECTIONS = 32768,
    /*
     * The memory for packets behind a hole, partial messages, and events that wait for the other direction.
     */
    RDM1_MAX_HELD_BYTES = 128 << 20,
};

static inline bool rdm1_window_passed(int64_t since, int64_t ns)
{
    return ABS(ns - since) > RDM1_ORDER_WINDOW;
}

#endif
