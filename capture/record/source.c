/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "source.h"

#include <time.h>

uint64_t source_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}
