/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A NAK other than a sequence error, or a Terminate: what was refused, and whose fault that is. */
#ifndef RDM1_RULES_REFUSAL_H
#define RDM1_RULES_REFUSAL_H

#include "core/analysis/judge.h"
#include "core/analysis/operations.h"

/* The event is the refusal; `operations` are its receiver's. */
void rdm1_refusal_report(struct rdm1_judge *judge, const struct rdm1_operations *operations);

#endif
