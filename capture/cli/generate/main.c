/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * usage: generate_PROGRAM write|check MAN_PAGE COMPLETION
 *
 * Rewrites the generated part of a man page, and the completion script; or exits 1 if either is out of date.
 * The build defines PROGRAM as the name of the program's struct cli_program.
 */
#include <string.h>

#include "cli/messages.h"
#include "generate.h"

#define BEGIN ".\\\" BEGIN generated from the option table by the build target `manuals`\n"
#define END ".\\\" END generated\n"

extern const struct cli_program PROGRAM;

/* Returns the man page with its generated part rewritten, or NULL on an error. */
static char *renewed_page(const char *path, GError **error)
{
    g_autofree char *page = NULL, *options = generate_manual(&PROGRAM);

    if (!g_file_get_contents(path, &page, NULL, error))
        return NULL;

    const char *begin = strstr(page, BEGIN), *end = begin ? strstr(begin, END) : NULL;
    if (end)
        return g_strdup_printf("%.*s" BEGIN "%s%s", (int)(begin - page), page, options, end);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s lacks the lines %s and %s", path, BEGIN, END);
    return NULL;
}

static bool renew(const char *path, const char *text, bool write, GError **error)
{
    g_autofree char *old = NULL;

    if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text))
        return true;
    if (write)
        return g_file_set_contents(path, text, -1, error);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is out of date; build the target `manuals`",
                path);
    return false;
}

int main(int argc, char **argv)
{
    GError *error = NULL;

    messages_init("generate", EXIT_FAILURE);
    if (argc != 4 || (!g_str_equal(argv[1], "write") && !g_str_equal(argv[1], "check"))) {
        say("usage: write|check MAN_PAGE COMPLETION");
        return EXIT_USAGE;
    }

    const bool write = g_str_equal(argv[1], "write");
    g_autofree char *page = renewed_page(argv[2], &error), *completion = generate_completion(&PROGRAM);
    if (!page || !renew(argv[2], page, write, &error) || !renew(argv[3], completion, write, &error))
        return say_error(error);
    return EXIT_SUCCESS;
}
