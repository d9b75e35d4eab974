/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks many captures in parallel, with a progress line on a terminal. */
#ifndef RDM1_CHECK_BATCH_H
#define RDM1_CHECK_BATCH_H

#include "result.h"

/* Fills in each result. If a signal ends the process, tshark's temporary folder is removed. */
void batch_check(struct result *results, size_t count, const struct options *options);

#endif
