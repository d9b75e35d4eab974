/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Parses a command line according to its table. It uses getopt_long because GOptionContext rejects tcpdump's
 * -s0.
 */
#ifndef RDM1_CLI_PARSE_H
#define RDM1_CLI_PARSE_H

#include "table.h"

/*
 * Call this first. Returns the command that the first argument names, and advances *argv to that argument;
 * otherwise returns the default command. If the program has no default command, it prints the help, the
 * version or a usage error, and exits.
 */
const struct cli_command *cli_begin(const struct cli_program *described, int *argc, char ***argv);

/* The words of a command line that are not options. Each list points into argv, and ends with NULL. */
struct cli_words {
    char **operands;
    size_t operand_count;
    char **child; /* the words after --; NULL if there are none */
};

/*
 * Stores the presets and then the options in `settings`. For --help and --version it prints the text and
 * exits. Any error is a usage error.
 */
bool cli_parse(const struct cli_command *command, int argc, char **argv, void *settings,
               struct cli_words *words, GError **error);

/* Sets a usage error that lists the program's commands. Returns false. */
bool cli_refuse_command(const char *word, GError **error);

#endif
