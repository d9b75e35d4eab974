/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "generate.h"

#include <string.h>

/*
 * The script branches on "$command,$option" and on "$command,$word". $command is "" for the default command.
 */
static const char template[] =
    "# shellcheck shell=bash\n"
    "# Generated from the option table of @PROGRAM@ by the build target `manuals`. Do not edit.\n"
    "_@PROGRAM@() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local commands='@COMMANDS@' command='' words='' prefix='' files='' list each\n"
    "    COMPREPLY=()\n"
    "    # bash splits --name=value at the equals sign.\n"
    "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    [[ $word == = ]] && word=\n"
    "    ((COMP_CWORD > 1)) && [[ \" $commands \" == *\" ${COMP_WORDS[1]} \"* ]] && "
    "command=${COMP_WORDS[1]}\n"
    "    # No word after -- is an option.\n"
    "    [[ $option != -- && \" ${COMP_WORDS[*]:1:COMP_CWORD-1} \" == *' -- '* ]] && option=-- && command=-\n"
    "\n"
    "    case $command,$option in\n"
    "@VALUES@"
    "    *,--) files=yes ;;\n"
    "    *)\n"
    "        case $command,$word in\n"
    "@OPTIONS@"
    "        *) files=yes ;;\n"
    "        esac\n"
    "        ((COMP_CWORD > 1)) || words+=\" $commands\"\n"
    "        ;;\n"
    "    esac\n"
    "    [[ $files ]] && compopt -o default 2>/dev/null\n"
    "    # Names are compared here and not by compgen -W, which would expand them.\n"
    "    read -rd '' -a list <<<\"$words\"\n"
    "    for each in \"${list[@]}\"; do\n"
    "        [[ $prefix$each != \"$word\"* ]] || COMPREPLY+=(\"$prefix$(printf %q \"$each\")\")\n"
    "    done\n"
    "}\n"
    "complete -F _@PROGRAM@ @PROGRAM@\n";

static void append_value(GString *out, const char *command, const struct cli_option *option)
{
    g_string_append(out, "    ");
    if (option->letter)
        g_string_append_printf(out, "%s,-%c | ", command, option->letter);
    g_string_append_printf(out, "%s,--%s)", command, option->name);
    if (option->completer) {
        g_string_append_printf(out, " words=$(%s)", option->completer);
    } else if (option->choices) {
        g_autofree char *words = g_strjoinv(" ", (char **)option->choices);
        g_string_append_printf(out, " words='%s'", words);
    }
    /* In a list, only the item after the last comma is completed. */
    if (strchr(option->value, ','))
        g_string_append(out, " prefix=${word%\"${word##*,}\"}");
    g_string_append(out, option->names_file ? " files=yes ;;\n" : " ;;\n");
}

static void append_command(GString *values, GString *names, const struct cli_program *program,
                           const struct cli_command *command)
{
    g_autoptr(GPtrArray) options = cli_options_of(program, command);
    const char *name = command->name ? command->name : "";

    g_string_append_printf(names, "        %s,%s*) words='", name, command->takes_operands ? "-" : "");
    for (guint i = 0; i < options->len; i++) {
        const struct cli_option *option = options->pdata[i];

        g_string_append_printf(names, "%s--%s", i > 0 ? " " : "", option->name);
        if (option->value)
            append_value(values, name, option);
    }
    g_string_append(names, "' ;;\n");
    if (command->takes_child)
        g_string_append_printf(values, "    %s,--) words=$(compgen -c -- \"$word\") ;;\n", name);
}

char *generate_completion(const struct cli_program *program)
{
    g_autoptr(GString) commands = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    GString *out = g_string_new(template);

    CLI_EACH (cli_command, command, program->commands) {
        if ((*command)->name)
            g_string_append_printf(commands, "%s%s", commands->len ? " " : "", (*command)->name);
        append_command(values, names, program, *command);
    }
    if (!cli_command_named(program, NULL))
        g_string_append(names, "        ,*) words='--help --version' ;;\n");
    g_string_replace(out, "@PROGRAM@", program->name, 0);
    g_string_replace(out, "@COMMANDS@", commands->str, 0);
    g_string_replace(out, "@VALUES@", values->str, 0);
    g_string_replace(out, "@OPTIONS@", names->str, 0);
    return g_string_free(out, FALSE);
}
