/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "parse.h"

#include <getopt.h>
#include <string.h>

#include "help.h"
#include "messages.h"
#include "values.h"

enum {
    /*
     * For a long option, getopt_long returns this number plus the option's index. It is above every letter.
     */
    FIRST_INDEX = 256
};

static const struct cli_program *program;

bool cli_refuse_command(const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    CLI_EACH (cli_command, command, program->commands)
        if ((*command)->name)
            g_ptr_array_add(names, (char *)(*command)->name);
    g_ptr_array_add(names, NULL);

    g_autofree char *list = list_in_words((const char *const *)names->pdata, "and");
    return usage_error(error, "\"%s\" is not a subcommand; there are %s", word, list);
}

G_GNUC_NORETURN static void answer(const struct cli_command *command, bool with_help)
{
    if (with_help)
        cli_print_help(stdout, program, command);
    else
        program->print_version();
    exit(finish_printing());
}

const struct cli_command *cli_begin(const struct cli_program *described, int *argc, char ***argv)
{
    const char *word = *argc > 1 ? (*argv)[1] : NULL;
    const struct cli_command *command = word ? cli_command_named(described, word) : NULL;
    GError *error = NULL;

    program = described;
    messages_init(program->name, program->failure_status);
    if (command) {
        --*argc;
        ++*argv;
        return command;
    }
    command = cli_command_named(program, NULL);
    if (command)
        return command;
    if (!word) {
        cli_print_help(stderr, program, NULL);
        exit(EXIT_USAGE);
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "--version", NULL}, word))
        answer(NULL, !g_str_equal(word, "--version"));
    cli_refuse_command(word, &error);
    exit(say_error(error));
}

/* A command's options, as a table and in the two forms that getopt_long takes. */
struct parser {
    const struct cli_command *command;
    GPtrArray *options;
    GString *letters;
    struct option *names;
};

static const struct cli_option *option_at(const GPtrArray *options, guint index)
{
    return options->pdata[index];
}

static struct parser parser_new(const struct cli_command *command)
{
    GPtrArray *options = cli_options_of(program, command);
    struct parser parser = {command, options, g_string_new(":"), g_new0(struct option, options->len + 1)};

    for (guint i = 0; i < options->len; i++) {
        const struct cli_option *option = option_at(options, i);
        const int has_value = !option->value              ? no_argument
                              : option->value_is_optional ? optional_argument
                                                          : required_argument;

        parser.names[i] = (struct option){option->name, has_value, NULL, FIRST_INDEX + (int)i};
        if (option->letter)
            g_string_append_printf(parser.letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    return parser;
}

static void parser_clear(struct parser *parser)
{
    g_ptr_array_unref(parser->options);
    g_string_free(parser->letters, TRUE);
    g_free(parser->names);
}

/* Returns the option for which getopt_long returns `code`, or NULL. */
static const struct cli_option *option_for(const struct parser *parser, int code)
{
    for (guint i = 0; code != 0 && i < parser->options->len; i++)
        if (code == FIRST_INDEX + (int)i || code == option_at(parser->options, i)->letter)
            return option_at(parser->options, i);
    return NULL;
}

/* Returns true if `word` is --NAME or --NAME=VALUE, where NAME is the full name of one of the options. */
static bool names_one_of(const GPtrArray *options, const char *word)
{
    g_autofree char *name = g_str_has_prefix(word, "--") ? g_strndup(word + 2, strcspn(word + 2, "=")) : NULL;

    for (guint i = 0; name && i < options->len; i++)
        if (g_str_equal(option_at(options, i)->name, name))
            return true;
    return false;
}

/* Rejects another command's option, which getopt_long could accept as the abbreviation of a longer name. */
static bool check_owner(const struct parser *parser, const char *word, GError **error)
{
    g_autoptr(GPtrArray) all = cli_options_of(program, NULL);
    const char *owner = parser->command->name;

    if (names_one_of(parser->options, word) || !names_one_of(all, word))
        return true;
    return owner ? usage_error(error, "%s has no option %s", owner, word)
                 : usage_error(error, "%s is an option of a subcommand, which must come first", word);
}

/* Sets the usage error for a `code` of '?' or ':' from getopt_long. */
static bool refuse_option(const struct parser *parser, int code, const char *word, GError **error)
{
    const struct cli_option *option = option_for(parser, optopt);

    if (option && code == ':')
        return usage_error(error, "%s needs a value", word);
    if (option)
        return usage_error(error, "%s: --%s takes no value", word, option->name);
    if (optopt)
        return usage_error(error, "unknown option -%c", optopt);
    return check_owner(parser, word, error) && usage_error(error, "unknown or ambiguous option %s", word);
}

static bool take(const struct cli_option *option, const char *text, void *settings, GError **error)
{
    return !option->read || option->read(option, text, (char *)settings + option->offset, error);
}

static bool take_options(const struct parser *parser, int argc, char **argv, void *settings, GError **error)
{
    const struct cli_option *help = cli_common_options.options, *version = help + 1;

    for (guint i = 0; i < parser->options->len; i++) {
        const struct cli_option *option = option_at(parser->options, i);
        if (option->preset && !take(option, option->preset, settings, error))
            return false;
    }
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, parser->letters->str, parser->names, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return refuse_option(parser, code, argv[optind - 1], error);

        const struct cli_option *option = option_for(parser, code);
        if (code >= FIRST_INDEX &&
            !check_owner(parser, argv[optind - 1 - (optarg == argv[optind - 1])], error))
            return false;
        if (option == help || option == version)
            answer(parser->command, option == help);
        if (optarg && !*optarg && parser->command->ignores_empty_values)
            continue;
        if (!take(option, optarg, settings, error))
            return false;
    }
    return true;
}

bool cli_parse(const struct cli_command *command, int argc, char **argv, void *settings,
               struct cli_words *words, GError **error)
{
    *words = (struct cli_words){0};
    /* Split off COMMAND first, because getopt_long would mix its words with the operands. */
    for (int i = 1; command->takes_child && i < argc; i++) {
        if (g_str_equal(argv[i], "--")) {
            words->child = argv + i + 1;
            argv[i] = NULL;
            argc = i;
        }
    }

    struct parser parser = parser_new(command);
    const bool taken = take_options(&parser, argc, argv, settings, error);
    parser_clear(&parser);
    if (!taken)
        return false;
    words->operands = argv + optind;
    words->operand_count = (size_t)(argc - optind);
    if (words->operand_count > 0 && !command->takes_operands)
        return usage_error(error, "%s takes no argument, but was given \"%s\"",
                           command->name ? command->name : program->name, words->operands[0]);
    return !words->child || words->child[0] || usage_error(error, "a command must follow --");
}
