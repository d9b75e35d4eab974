/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a copy of a capture that has its diagnosis and nothing else of it (docs/diagnose.md). */
#ifndef RDM1_SCRUB_SCRUB_H
#define RDM1_SCRUB_SCRUB_H

#include "fields.h"
#include "output.h"

struct scrub_result {
    struct scrub_counts counts;
    uint64_t fields[FIELD_CLASSES];
    uint64_t overflows; /* packets that could not wait for what explains them */
    guint addresses;
    char *map; /* the caller frees it */
};

/* Reads the file twice. The writer keeps its own failures, and one of them ends the work early. */
bool scrub_file(const char *path, const uint8_t key[PSEUDONYM_KEY_SIZE], struct pcapng_writer *writer,
                struct scrub_result *result, GError **error);

#endif
