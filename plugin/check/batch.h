/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks many captures side by side, with a progress line on a terminal. */
#ifndef RDM1_CHECK_BATCH_H
#define RDM1_CHECK_BATCH_H

#include "result.h"

/* Fills in each result. A signal that ends the process removes tshark's temporary folder. */
void batch_check(struct result *results, size_t count, const struct options *options);

#endif
