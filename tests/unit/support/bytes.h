/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Builds byte strings piece by piece. Each value is a heap block of its own, so a sanitizer catches a read
 * past its end.
 */
#ifndef RDM1_TESTS_BYTES_H
#define RDM1_TESTS_BYTES_H

#include <stdbool.h>
#include <string.h>

#include "core/codec/span.h"
#include "scratch.h"

struct bytes {
    const uint8_t *data;
    uint32_t size;
};

#define ARGUMENTS(type, ...) (const type[]){__VA_ARGS__}, sizeof(const type[]){__VA_ARGS__} / sizeof(type)

/* Big-endian numbers of 1, 2 and 4 bytes. */
#define OCTETS(...) numbers(1, ARGUMENTS(uint32_t, __VA_ARGS__))
#define SHORTS(...) numbers(2, ARGUMENTS(uint32_t, __VA_ARGS__))
#define WORDS(...) numbers(4, ARGUMENTS(uint32_t, __VA_ARGS__))
/* Not by ARGUMENTS, which would double the code at each level of nested JOINs. */
#define JOIN(...) joined_to_end((const struct bytes[]){__VA_ARGS__, {NULL, END_OF_PARTS}})
#define END_OF_PARTS UINT32_MAX
#define TEXT(literal) bytes_of(literal, sizeof(literal) - 1)
#define NO_BYTES zeros(0)

struct bytes bytes_of(const void *data, size_t size);
struct bytes numbers(size_t width, const uint32_t *values, size_t count);
struct bytes joined(const struct bytes *parts, size_t count);
struct bytes joined_to_end(const struct bytes *parts);
struct bytes zeros(uint32_t size);
/* Returns test data in which no byte is 0 and no short run repeats. */
struct bytes file_data(uint32_t size);
struct bytes repeated(struct bytes bytes, uint32_t times);

struct bytes first(struct bytes bytes, uint32_t count);
struct bytes after(struct bytes bytes, uint32_t count);
/* Append zeros: `filled` up to `size` bytes, and `padded` up to a whole word. */
struct bytes filled(struct bytes bytes, uint32_t size);
struct bytes padded(struct bytes bytes);
struct bytes patched(struct bytes bytes, uint32_t at, struct bytes patch);

struct rdm1_span whole(struct bytes bytes);
struct rdm1_span cut(struct bytes bytes, uint32_t captured);

#endif
