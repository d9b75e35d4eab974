/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the COMMAND that starts the server under test, and runs it again after a crash. */
#ifndef RDM1_LINK_CONFORM_SERVER_COMMAND_H
#define RDM1_LINK_CONFORM_SERVER_COMMAND_H

#include "trial.h"

/* Prepares COMMAND without starting it. Returns NULL, and prints why, on failure. */
struct server_command *server_command_new(const struct run *run);
/*
 * Ends and frees the command. Returns a new string for the report that says how it ended, or NULL if it never
 * ran.
 */
char *server_command_finish(struct server_command *command);

/* Starts COMMAND. On failure it prints the reason. */
bool server_command_start(struct server_command *command);
/* Returns true if COMMAND died of a signal or exited with a non-zero status. `command` may be NULL. */
bool server_command_failed(struct server_command *command);
/* Describes COMMAND's failure in a new string. */
char *server_command_failure(const struct server_command *command);
/*
 * Call this after a crash. It ends COMMAND's remaining processes, and adds COMMAND's exit status and last
 * lines of standard error to the outcome.
 */
void server_command_note_crash(struct server_command *command, struct outcome *outcome);

#endif
