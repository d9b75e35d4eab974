/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rules that need only one message, and no state of the connection. One fault gives one finding. */
#ifndef RDM1_RULES_HEADER_H
#define RDM1_RULES_HEADER_H

#include "core/analysis/judge.h"
#include "core/codec/message.h"

/* Checks for trailing bytes, and for chunk lists that the compact encoding cannot express. */
void rdm1_check_framed(const struct rdm1_message *message, struct rdm1_judge *judge);

/* Checks the version, the proc, the payload and the Read list of one message. */
void rdm1_check_message(const struct rdm1_message *message, enum rdm1_role role, struct rdm1_judge *judge);

/* Runs both checks outside an analysis. Returns the first error's text, to be freed with g_free, or NULL. */
char *rdm1_first_error(const struct rdm1_message *message, enum rdm1_role role);

#endif
