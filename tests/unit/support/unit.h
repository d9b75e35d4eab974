/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Test cases that register themselves, in one cmocka group for each file, and assertions on bytes and text.
 */
#ifndef RDM1_TESTS_UNIT_H
#define RDM1_TESTS_UNIT_H

#include "support/cmocka.h"

#include "run.h"

void unit_register(const char *file, const char *name, unsigned transports,
                   void (*test)(enum rdm1_transport transport));

/*
 * Defines a case that runs once for each of `transports`, which it gets as `transport`. Each run starts with
 * an empty capture.
 */
#define CASE_ON(transports, name)                                                                            \
    static void name(enum rdm1_transport transport);                                                         \
    __attribute__((constructor)) static void register_##name(void)                                           \
    {                                                                                                        \
        unit_register(__FILE__, #name, transports, name);                                                    \
    }                                                                                                        \
    static void name(enum rdm1_transport transport G_GNUC_UNUSED)
#define CASE(name) CASE_ON(0, name)

/* Returns `part` if `text` contains it. Otherwise returns `text`, so that a failed assertion prints it. */
const char *part_of(const char *text, const char *part);
#define assert_contains(text, part) assert_string_equal(part_of(text, part), part)
#define assert_lacks(text, part) assert_null(strstr(text, part))

#define assert_near(got, want, tolerance) assert_true(ABS((got) - (want)) <= (tolerance))

const char *hex_of(struct bytes bytes);
#define assert_bytes(got, want) assert_string_equal(hex_of(got), hex_of(want))
#define assert_span(span, want) assert_bytes(bytes_of((span).bytes, (span).captured), want)

#endif
