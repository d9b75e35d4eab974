/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for all fuzz targets. */
#ifndef RDM1_TESTS_FUZZ_H
#define RDM1_TESTS_FUZZ_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition);                                  \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

/*
 * Many inputs are a series of steps: a kind, an argument, a 16-bit length and that many bytes. Each step's
 * bytes are a heap block of their own, so that the sanitizer sees a read past them.
 */
struct fuzz_step {
    uint8_t kind, argument;
    uint8_t *bytes;
    uint32_t size;
};

/* Reads the next step, or returns false at the end of the input. `step` must start zeroed. */
bool fuzz_next_step(const uint8_t **data, size_t *size, struct fuzz_step *step);

/* Adds bytes to a running digest. Every byte is read, so the sanitizer catches a span that is too long. */
void fuzz_mix(uint64_t *digest, const void *bytes, size_t size);

#endif
