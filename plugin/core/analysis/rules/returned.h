/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Checks that a reply returns its call's chunks, with the lengths that were written (RFC 8166 section 3.4.6).
 */
#ifndef RDM1_RULES_RETURNED_H
#define RDM1_RULES_RETURNED_H

#include "core/analysis/judge.h"
#include "core/codec/message.h"

/*
 * `reply` must be fully decoded. `call` is NULL if the offered chunks are not known. With `may_decline`, a
 * Write chunk may be returned with no segments (RFC 8267 section 6.4.1). Returns true if the chunks are
 * valid.
 */
bool rdm1_check_returned(const struct rdm1_message *reply, const struct rdm1_message *call, bool may_decline,
                         struct rdm1_judge *judge);

#endif
