/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "help.h"

#include <string.h>

enum {
    WIDTH = 79,
    TEXT_COLUMN = 30,
    COMMAND_COLUMN = 12,
};

/* Prints `head`, and then `text` from `column` on, wrapped at word boundaries. */
static void print_row(FILE *out, const char *head, int column, const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    int at = fprintf(out, "%s", head);

    g_string_replace(plain, "`", "", 0);

    g_auto(GStrv) words = g_strsplit(plain->str, " ", -1);
    for (char **word = words; *word; word++) {
        if (word == words ? at + 2 > column : at + 1 + (int)strlen(*word) > WIDTH) {
            fputc('\n', out);
            at = 0;
        }
        at += fprintf(out, "%*s%s", MAX(column - at, 1), "", *word);
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const struct cli_option *option)
{
    const char letter[] = {'-', option->letter, ',', '\0'};
    g_autofree char *head = g_strdup_printf("  %-3s --%s%s%s", option->letter ? letter : "", option->name,
                                            option->value ? " " : "", option->value ? option->value : "");
    g_autofree char *text =
        option->preset ? g_strdup_printf("%s (default: %s)", option->help, option->preset) : NULL;

    print_row(out, head, TEXT_COLUMN, text ? text : option->help);
}

static void print_options(FILE *out, const struct cli_program *program, const struct cli_command *command)
{
    g_autoptr(GPtrArray) groups = cli_groups_of(program, command);

    for (guint i = 0; i < groups->len; i++) {
        const struct cli_group *group = groups->pdata[i];

        fprintf(out, "\n%s:\n", group->title);
        CLI_EACH_OPTION (option, group)
            print_option(out, option);
    }
}

static void print_usage(FILE *out, const struct cli_program *program, const struct cli_command *command,
                        bool first)
{
    fprintf(out, "%-6s %s %s%s%s\n", first ? "Usage:" : "", program->name, command->name ? command->name : "",
            command->name ? " " : "", command->synopsis);
}

static void print_commands(FILE *out, const struct cli_program *program)
{
    bool any = false;

    CLI_EACH (cli_command, command, program->commands) {
        if (!(*command)->name)
            continue;
        if (!any)
            fputs("\nSubcommands (each has its own --help):\n", out);
        any = true;

        g_autofree char *head = g_strconcat("  ", (*command)->name, NULL);
        print_row(out, head, COMMAND_COLUMN, (*command)->summary);
    }
}

void cli_print_help(FILE *out, const struct cli_program *program, const struct cli_command *command)
{
    const bool own_page = command && command->name;
    const char *notes = own_page ? command->notes : program->notes;

    if (own_page) {
        print_usage(out, program, command, true);
        fprintf(out, "\n%c%s.\n", g_ascii_toupper(*command->summary), command->summary + 1);
    } else {
        CLI_EACH (cli_command, each, program->commands)
            print_usage(out, program, *each, each == program->commands);
        fprintf(out, "\n%s", program->summary);
        print_commands(out, program);
    }
    if (command)
        print_options(out, program, own_page ? command : NULL);
    if (notes)
        fprintf(out, "\n%s", notes);
}
