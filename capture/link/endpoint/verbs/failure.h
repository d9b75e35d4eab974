/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each result of an RDMA connection means to a command, and the words for it. */
#ifndef RDM1_LINK_ENDPOINT_VERBS_FAILURE_H
#define RDM1_LINK_ENDPOINT_VERBS_FAILURE_H

#include "link/endpoint/result.h"
#include "verbs/connection.h"

enum link_result failure_result(enum verbs_result result);
/* In a new string. `receive_size` is that of this end's receive buffers. */
char *failure_describe(struct verbs_failure failure, unsigned receive_size);

#endif
