/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Feeds one capture to the engine: a single file, or with --join a set of files. */
#ifndef RDM1_CHECK_CAPTURE_H
#define RDM1_CHECK_CAPTURE_H

#include "result.h"

/* Checks the capture at result->paths, and fills in the rest of the result. */
void capture_check(struct result *result, const struct options *options);

#endif
