/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Words for an RPC reply that does not say SUCCESS (RFC 5531 section 9). */
#ifndef RDM1_LINK_REFUSAL_H
#define RDM1_LINK_REFUSAL_H

#include "core/codec/rpc.h"

/* The status and its meaning, in a new string. `program` and `version` are those of the NULL call. */
char *refusal_describe(struct rdm1_span reply, uint32_t program, uint32_t version);

#endif
