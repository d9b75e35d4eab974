/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rules that need no memory of the connection. One fault gives one finding. */
#ifndef RDM1_RULES_HEADER_H
#define RDM1_RULES_HEADER_H

#include "core/analysis/judge.h"
#include "core/codec/message.h"

/* Trailing bytes, and the lossy forms of compact. */
void rdm1_check_framed(const struct rdm1_message *message, struct rdm1_judge *judge);

/* What one message can break by itself. */
void rdm1_check_message(const struct rdm1_message *message, enum rdm1_role role, struct rdm1_judge *judge);

/* For a program that is no analysis: the text of the first error that the two checks find, or NULL. */
char *rdm1_first_error(const struct rdm1_message *message, enum rdm1_role role);

#endif
