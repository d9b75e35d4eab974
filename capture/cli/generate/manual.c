/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "generate.h"

static void append_escaped(GString *out, char c)
{
    if (c == '-')
        g_string_append(out, "\\-");
    else if (c == '\\')
        g_string_append(out, "\\e");
    else
        g_string_append_c(out, c);
}

/* Appends text as one line of roff. Text between backticks becomes bold. */
static void append_line(GString *out, const char *text)
{
    bool bold = false;

    /* roff would take a line that starts with one of these characters for a request. */
    if (*text == '.' || *text == '\'')
        g_string_append(out, "\\&");
    for (const char *at = text; *at; at++) {
        bold ^= *at == '`';
        if (*at == '`')
            g_string_append(out, bold ? "\\fB" : "\\fR");
        else if (bold || *at != '-')
            append_escaped(out, *at);
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '\n');
}

static void append_tag(GString *out, const struct cli_option *option)
{
    g_autoptr(GString) names = g_string_new(NULL);

    if (option->letter)
        g_string_printf(names, "`-%c`, ", option->letter);
    g_string_append_printf(names, "`--%s`", option->name);
    g_string_append(out, ".TP\n");
    append_line(out, names->str);
    if (!option->value)
        return;
    g_string_truncate(out, out->len - 1);
    g_string_append_printf(out, " \\fI%s\\fR\n", option->value);
}

static void append_option(GString *out, const struct cli_option *option)
{
    g_autofree char *help = g_strdup_printf("%c%s.", g_ascii_toupper(*option->help), option->help + 1);
    g_autofree char *range = cli_range_of(option);

    append_tag(out, option);
    append_line(out, help);
    if (option->more)
        append_line(out, option->more);
    if (range)
        g_string_append_printf(out, "The range is %s.\n", range);
    if (option->preset) {
        g_autofree char *preset = g_strdup_printf("The default is `%s`.", option->preset);
        append_line(out, preset);
    }
}

char *generate_manual(const struct cli_program *program)
{
    g_autoptr(GPtrArray) groups = cli_groups_of(program, NULL);
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < groups->len; i++) {
        const struct cli_group *group = groups->pdata[i];

        g_string_append_printf(out, ".SS \"%s\"\n", group->title);
        CLI_EACH_OPTION (option, group)
            append_option(out, option);
    }
    return g_string_free(out, FALSE);
}
