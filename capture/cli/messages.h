/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Messages on standard error, and exit statuses. */
#ifndef RDM1_CLI_MESSAGES_H
#define RDM1_CLI_MESSAGES_H

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2,
};

/* Sets the prefix of every message, and the exit status for a failure. cli_begin calls this. */
void messages_init(const char *program, int failure_status);

/*
 * Prints one line on standard error. Control characters are escaped, so that they cannot affect a terminal.
 */
G_GNUC_PRINTF(1, 2) void say(const char *format, ...);

/* Prints and frees the error. Returns EXIT_USAGE for a usage error, and otherwise the failure status. */
int say_error(GError *error);

/* Sets a usage error, which has the domain G_OPTION_ERROR, and returns false. */
G_GNUC_PRINTF(2, 3) bool usage_error(GError **error, const char *format, ...);

/* Flushes standard output. Returns EXIT_SUCCESS, or prints the write error and returns the failure status. */
int finish_printing(void);

#endif
