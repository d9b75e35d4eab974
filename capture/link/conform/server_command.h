/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The COMMAND that starts the server under test, and starts it again after a crash. */
#ifndef RDM1_LINK_CONFORM_SERVER_COMMAND_H
#define RDM1_LINK_CONFORM_SERVER_COMMAND_H

#include "trial.h"

/* Returns NULL, and prints why, when it fails. The command has not started yet. */
struct server_command *server_command_new(const struct run *run);
/*
 * Ends the command, frees it, and returns how it ended for the report: a new string, or NULL if it never ran.
 */
char *server_command_finish(struct server_command *command);

/* Prints why it fails. */
bool server_command_start(struct server_command *command);
/* Whether the command has died of a signal or exited with a status other than 0. It takes NULL. */
bool server_command_failed(struct server_command *command);
/* That failure in words, in a new string. */
char *server_command_failure(const struct server_command *command);
/*
 * After a crash: ends what is left of the command, and adds how it ended and its last lines to the outcome.
 */
void server_command_report_crash(struct server_command *command, struct outcome *outcome);

#endif
