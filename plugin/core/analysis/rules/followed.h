/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small tables of the files that a rule follows. Which files they hold does not depend on the handles'
 * values. */
#ifndef RDM1_RULES_FOLLOWED_H
#define RDM1_RULES_FOLLOWED_H

#include <stddef.h>
#include <stdint.h>

/*
 * The entry with this handle, or else a free one, or else the one to replace. Each entry opens with its
 * handle, which is 0 while it is free. The same entry is replaced many times in a row, so that the others
 * last when more files take turns than fit.
 */
static inline void *rdm1_followed_entry(void *entries, size_t count, size_t size, uint64_t handle,
                                        uint32_t *misses)
{
    enum {
        MISSES_IN_A_ROW = 64
    };
    void *unused = NULL;

    for (size_t i = 0; i < count; i++) {
        uint64_t *entry = (uint64_t *)entries + i * size / sizeof *entry;

        if (*entry == handle)
            return entry;
        unused = *entry == 0 ? entry : unused;
    }
    return unused ? unused : (char *)entries + (*misses)++ / MISSES_IN_A_ROW % count * size;
}

#endif
