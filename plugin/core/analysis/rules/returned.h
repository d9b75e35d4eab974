/* SPDX-License-Identifier: GPL-2.0-or-later */
/* RFC 8166 section 3.4.6: a reply returns its call's chunks, with the lengths that were written. */
#ifndef RDM1_RULES_RETURNED_H
#define RDM1_RULES_RETURNED_H

#include "core/analysis/judge.h"
#include "core/codec/message.h"

/*
 * `reply` is whole; `call` is NULL when the offer is unknown. With `may_decline`, a Write chunk may come back
 * without segments (RFC 8267 section 6.4.1). Returns true when nothing is wrong.
 */
bool rdm1_check_returned(const struct rdm1_message *reply, const struct rdm1_message *call, bool may_decline,
                         struct rdm1_judge *judge);

#endif
