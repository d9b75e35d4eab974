/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The common readers of option values. Each rejects an invalid value with a usage error that lists the valid
 * ones.
 */
#ifndef RDM1_CLI_VALUES_H
#define RDM1_CLI_VALUES_H

#include "table.h"

cli_reader cli_flag;   /* sets a bool */
cli_reader cli_text;   /* sets a const char *, which points into the command line */
cli_reader cli_number; /* sets an integer of 32 or 64 bits, from `min` to `max` */
cli_reader cli_amount; /* sets a number that may have a fraction; see cli_option.amount */
cli_reader cli_choice; /* sets an enum to the index in `choices`, ignoring case */

/*
 * Helpers for other readers. `subject` names the setting, such as "--port". Each returns false on an error.
 */
bool refuse_value(GError **error, const char *subject, const char *wanted, const char *text);
bool read_number(const char *subject, const char *text, uint64_t min, uint64_t max, uint64_t *number,
                 GError **error);
bool read_choice(const char *subject, const char *text, const char *const *choices, unsigned *index,
                 GError **error);

/* Splits a list at commas and white space. Some items may be empty. */
char **list_items(const char *list);
/* Joins words as in "a, b or c", where "or" is the conjunction. NULL ends `words`. */
char *list_in_words(const char *const *words, const char *conjunction);

#endif
