/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which cases a run takes, and which of them are known to fail: --only, --skip and --expect. */
#ifndef RDM1_LINK_CONFORM_SELECTION_H
#define RDM1_LINK_CONFORM_SELECTION_H

#include "case.h"
#include "link/commands/options.h"

/*
 * The suite's cases, in their order, that exist on an endpoint with these capabilities and that --only
 * allows.
 */
GPtrArray *selection_cases(const struct options *options, const struct suite *suite, unsigned capabilities);

/*
 * Checks that --only and --skip name cases. Those of --only must also be in `suite`, unless that is NULL, and
 * exist with these capabilities. Prints what is wrong.
 */
bool selection_check(const struct options *options, const struct suite *suite, unsigned capabilities);
/* The names in the files of --expect. Returns NULL, and prints why, if a file cannot be used. */
GPtrArray *selection_read_expected(const struct options *options);

bool selection_names(GPtrArray *names, const struct test_case *test);

#endif
