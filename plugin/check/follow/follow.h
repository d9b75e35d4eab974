/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1check --follow: checks a pipe or a growing file, and prints findings while the capture goes on. */
#ifndef RDM1_CHECK_FOLLOW_FOLLOW_H
#define RDM1_CHECK_FOLLOW_FOLLOW_H

#include "check/result.h"

/*
 * Checks the capture at result->paths[0], and fills in the rest of the result. Returns at the end of a pipe,
 * at a stop signal or at an error.
 */
void follow_check(struct result *result, const struct options *options);

#endif
