/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Selects the cases of a run (--only and --skip), and reads the known failures (--expect). */
#ifndef RDM1_LINK_CONFORM_SELECTION_H
#define RDM1_LINK_CONFORM_SELECTION_H

#include "case.h"
#include "link/commands/options.h"

/*
 * Returns the suite's cases, in order, that --only allows and that an endpoint with these capabilities
 * supports.
 */
GPtrArray *selection_cases(const struct options *options, const struct suite *suite, unsigned capabilities);

/*
 * Checks that every name in --only and --skip is a case. The cases of --only must also belong to `suite`,
 * unless it is NULL, and be supported by `capabilities`. On failure it prints the reason.
 */
bool selection_check(const struct options *options, const struct suite *suite, unsigned capabilities);
/* Returns the case names in the files of --expect. Returns NULL, and prints why, if a file is invalid. */
GPtrArray *selection_read_expected(const struct options *options);

bool selection_names(GPtrArray *names, const struct test_case *test);

#endif
