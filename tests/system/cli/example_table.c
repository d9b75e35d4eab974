/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A program for testing capture/cli. It has no default command, and two of its commands share a group of
 * options.
 */
#include <signal.h>
#include <stdio.h>

#include "cli/child.h"
#include "cli/messages.h"
#include "cli/parse.h"
#include "cli/signals.h"
#include "cli/values.h"

struct settings {
    const char *connect;
    uint32_t timeout, delay_ms;
    unsigned encoding;
    bool udp;
};

#define READ(reader, member) CLI_READ(reader, struct settings, member)

static const struct cli_group link_options = {
    "The link",
    (const struct cli_option[]){
        {"connect-timeout", "MS", .letter = 't', READ(cli_number, timeout), .min = 1, .max = 9000,
         .preset = "100",
         .help = "how long to wait, which takes enough words to say that they do not fit on one line",
         .more = ".5 is no number, and `a\\b-c` is well-marked."},
        {"delay", "SECONDS", READ(cli_amount, delay_ms), .amount = {"seconds", 0, 10, 1e3},
         .help = "wait first"},
        {"encoding", "NAME", READ(cli_choice, encoding),
         .choices = (const char *const[]){"compact", "xdr", NULL}, .help = "`compact` or `xdr`"},
        {"udp", .letter = 'u', READ(cli_flag, udp), .help = "use UDP"},
        {0},
    },
};

static const struct cli_group dial_options = {
    "Dialling",
    (const struct cli_option[]){
        {"connect", "HOST[,HOST...]", READ(cli_text, connect), .completer = "echo near far",
         .help = "the peer"},
        {0},
    },
};

static const struct cli_command serve, dial;

static bool parse(const struct cli_command *command, int argc, char **argv, struct cli_words *words)
{
    struct settings s = {.connect = "nobody"};
    GError *error = NULL;

    if (!cli_parse(command, argc, argv, &s, words, &error))
        exit(say_error(error));
    printf("%s %u %u %u %d\n", s.connect, s.timeout, s.delay_ms, s.encoding, s.udp);
    fflush(stdout);
    return s.udp;
}

/* With --udp, serve keeps running until the third signal. */
static int run_serve(int argc, char **argv)
{
    struct cli_words words;

    signals_catch(&(struct signals_plan){.stops = 2});
    if (!parse(&serve, argc, argv, &words))
        return EXIT_SUCCESS;
    while (poll(&(struct pollfd){signals_stop_fd(), POLLIN, 0}, 1, -1) < 1)
        continue;
    for (;;) {
        const int sent = signals_take_sent();
        if (sent)
            say("asked to stop by signal %d", sent);
        signals_wait(NULL, 0, G_USEC_PER_SEC);
    }
}

static int run_dial(int argc, char **argv)
{
    struct cli_words words;
    struct child child = {0};
    GError *error = NULL;

    parse(&dial, argc, argv, &words);
    signals_catch(&(struct signals_plan){.survives_broken_pipe = true});
    if (words.child &&
        !child_start(&child, &(struct child_plan){(const char *const *)words.child, .fds = {-1, -1, -1}},
                     &error))
        return say_error(error);
    child_wait(&child);
    return child_exit_status(&child);
}

static const struct cli_command serve = {
    "serve",          "[OPTION...]",
    "answer calls",   .groups = (const struct cli_group *const[]){&link_options, NULL},
    .run = run_serve,
};
static const struct cli_command dial = {
    "dial",          "[OPTION...] [-- COMMAND...]",
    "make calls",    .groups = (const struct cli_group *const[]){&dial_options, &link_options, NULL},
    .run = run_dial, .takes_child = true,
};

static void print_version(void)
{
    puts("example 1");
}

const struct cli_program example_program = {
    "example",
    "Shows the kit.\n",
    .commands = (const struct cli_command *const[]){&serve, &dial, NULL},
    .print_version = print_version,
    .failure_status = 3,
};
