/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a copy of a capture with the same analysis, but no file data, names or addresses. */
#ifndef RDM1_SCRUB_SCRUB_H
#define RDM1_SCRUB_SCRUB_H

#include "fields.h"
#include "output.h"

struct scrub_result {
    struct scrub_counts counts;
    uint64_t fields[FIELD_CLASSES];
    uint64_t overflows; /* the packets that were written before the later packets that explain them */
    guint addresses;
    char *map; /* the text for --map; the caller frees it */
};

/* Reads the file twice. A write error ends the work early, and is reported when the writer is closed. */
bool scrub_file(const char *path, const uint8_t key[PSEUDONYM_KEY_SIZE], struct pcapng_writer *writer,
                struct scrub_result *result, GError **error);

#endif
