/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates the results of verbs/connection.h into link results and error messages. */
#ifndef RDM1_LINK_ENDPOINT_VERBS_FAILURE_H
#define RDM1_LINK_ENDPOINT_VERBS_FAILURE_H

#include "link/endpoint/result.h"
#include "verbs/connection.h"

enum link_result failure_result(enum verbs_result result);
/* Returns a new error message. `receive_size` is the size of the local receive buffers. */
char *failure_describe(struct verbs_failure failure, unsigned receive_size);

#endif
