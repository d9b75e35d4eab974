/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A small, fixed table of the files that a rule tracks. Replacement does not depend on the values of the file
 * handles, so that scrubbing a capture does not change its findings.
 */
#ifndef RDM1_RULES_FILE_TABLE_H
#define RDM1_RULES_FILE_TABLE_H

#include <stddef.h>
#include <stdint.h>

/*
 * Returns the entry for `handle`, or else a free entry, or else the entry to replace. Each entry begins with
 * its handle, which is 0 while the entry is free. The same entry is replaced many times in a row, so that the
 * others survive when more files are in use than the table holds.
 */
static inline void *rdm1_file_table_entry(void *entries, size_t count, size_t size, uint64_t handle,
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
