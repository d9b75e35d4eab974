/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Includes cmocka, after the headers that it needs. */
#ifndef RDM1_TESTS_CMOCKA_H
#define RDM1_TESTS_CMOCKA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka 2 deprecates macros whose replacements cmocka 1 does not have. */
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
