/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the subcommands of rdm1cap share: help, messages and exit statuses. */
#ifndef RDM1_RECORD_CLI_H
#define RDM1_RECORD_CLI_H

#include <getopt.h>
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

#include "verbs/inventory.h"

enum {
    EXIT_USAGE = 2,
};

/* Each takes the arguments from its own name on, and returns the exit status. */
int record_main(int argc, char **argv);
int devices_main(int argc, char **argv);
int annotate_main(int argc, char **argv);
int extcap_main(int argc, char **argv);

/* One printable line on standard error. */
G_GNUC_PRINTF(1, 2) void say(const char *format, ...);
void say_problems(const struct verbs_inventory *inventory);

/* Says and frees the error. Returns EXIT_USAGE for a G_OPTION_ERROR, and otherwise EXIT_FAILURE. */
int report(GError *error);

/* Sets a G_OPTION_ERROR, and returns false. */
G_GNUC_PRINTF(2, 3) bool usage_error(GError **error, const char *format, ...);

#define COMMON_OPTIONS                                                                                       \
    {"help", no_argument, NULL, 'h'},                                                                        \
    {                                                                                                        \
        "version", no_argument, NULL, 'V'                                                                    \
    }

/*
 * getopt_long, which takes tcpdump's -s0 and -c100 where GOptionContext does not. It answers --help and
 * --version and ends the process, as it does on an unknown option. `letters` includes "h".
 */
int next_option(int argc, char **argv, const char *letters, const struct option *names);

/* The exit status of a subcommand that has printed its result. */
int finish_printing(void);

#endif
