/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The clock that timestamps live packets. */
#ifndef RDM1_RECORD_WALL_CLOCK_H
#define RDM1_RECORD_WALL_CLOCK_H

#include <time.h>

#include "file/block.h"

/* Returns nanoseconds since 1970. */
static inline uint64_t wall_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

#endif
