/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The option reader for lists of finding names. */
#ifndef RDM1_CLI_RULE_NAMES_H
#define RDM1_CLI_RULE_NAMES_H

#include "table.h"

#define COMPLETE_RULES "\"${1/%rdm1cap/rdm1check}\" --list-rules 2>/dev/null | cut -d ' ' -f 1"

/*
 * Sets the flags of a bool[RULE_COUNT] from a list of names. The error for a misspelt name suggests the
 * nearest real one.
 */
cli_reader cli_rule_names;

#endif
