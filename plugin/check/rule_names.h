/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of findings, as users type them. */
#ifndef RDM1_CHECK_RULE_NAMES_H
#define RDM1_CHECK_RULE_NAMES_H

#include "core/analysis/rules/rule.h"
#include "values.h"

/* Sets the flag of each rule in the list. A misspelt name is refused with the nearest one. */
bool read_rule_names(const char *list, bool flags[RULE_COUNT], GError **error);

#endif
