/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells the user what scrub kept, replaced and removed. */
#ifndef RDM1_SCRUB_ACCOUNT_H
#define RDM1_SCRUB_ACCOUNT_H

#include "scrub.h"

/* Prints to standard error. */
void scrub_say_account(const struct scrub_result *result);

#endif
