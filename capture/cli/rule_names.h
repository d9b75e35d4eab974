/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of findings, as users type them. */
#ifndef RDM1_CLI_RULE_NAMES_H
#define RDM1_CLI_RULE_NAMES_H

#include "table.h"

#define COMPLETE_RULES "\"${1/%rdm1cap/rdm1check}\" --list-rules 2>/dev/null | cut -d ' ' -f 1"

/* Fills a bool[RULE_COUNT] from a list of names. A misspelt name is refused with the nearest real one. */
cli_reader cli_rule_names;

#endif
