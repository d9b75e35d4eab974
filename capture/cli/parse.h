/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a command line by its table, with getopt_long: unlike GOptionContext, that takes tcpdump's -s0. */
#ifndef RDM1_CLI_PARSE_H
#define RDM1_CLI_PARSE_H

#include "table.h"

/*
 * Call this first. Returns the command that the first argument names, and moves the arguments on to it; or
 * else the command without a name. If there is neither, it answers --help, --version or the mistake, and
 * exits.
 */
const struct cli_command *cli_begin(const struct cli_program *described, int *argc, char ***argv);

/* What is left of a command line after its options. Each list is part of argv, and ends with NULL. */
struct cli_words {
    char **operands;
    size_t operand_count;
    char **child; /* the words after --; NULL without them */
};

/*
 * Reads the presets and then the options into `settings`. It answers --help and --version, and then exits.
 * Every error is a usage error.
 */
bool cli_parse(const struct cli_command *command, int argc, char **argv, void *settings,
               struct cli_words *words, GError **error);

/* Sets a usage error that lists the program's commands. Returns false. */
bool cli_refuse_command(const char *word, GError **error);

#endif
