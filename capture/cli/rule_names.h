/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of findings, as users type them. */
#ifndef RDM1_CLI_RULE_NAMES_H
#define RDM1_CLI_RULE_NAMES_H

#include "table.h"

/* Fills a bool[RULE_COUNT] from a list of names. A misspelt name is refused with the nearest real one. */
cli_reader cli_rule_names;

#endif
