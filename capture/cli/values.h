/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Readers for the values of options. Each refuses a wrong value with a usage error that says what is right.
 */
#ifndef RDM1_CLI_VALUES_H
#define RDM1_CLI_VALUES_H

#include "table.h"

cli_reader cli_flag;   /* sets a bool */
cli_reader cli_text;   /* a const char *, which points into the command line */
cli_reader cli_number; /* a whole number of 32 or 64 bits, from `min` to `max` */
cli_reader cli_amount; /* a number that may have a fraction; see `amount` */
cli_reader cli_choice; /* an enum: the index in `choices`, whatever the case */

/* For other readers. `subject` is what the user set, such as "--port". Each returns false on an error. */
bool refuse_value(GError **error, const char *subject, const char *wanted, const char *text);
bool read_number(const char *subject, const char *text, uint64_t min, uint64_t max, uint64_t *number,
                 GError **error);
bool read_choice(const char *subject, const char *text, const char *const *choices, unsigned *index,
                 GError **error);

/* The items of a list that commas or blanks divide. Some may be empty. */
char **list_items(const char *list);
/* "a, b or c", for the conjunction "or". NULL ends `words`. */
char *list_in_words(const char *const *words, const char *conjunction);

#endif
