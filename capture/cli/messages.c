/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "messages.h"

#include <errno.h>
#include <stdio.h>

#include "core/base/printable.h"

static const char *name = "rdm1";
static int failure = EXIT_FAILURE;

void messages_init(const char *program, int failure_status)
{
    name = program;
    failure = failure_status;
}

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *line = rdm1_printable(text);
    fprintf(stderr, "%s: %s\n", name, line);
}

int say_error(GError *error)
{
    const bool usage = error->domain == G_OPTION_ERROR;

    say("%s", error->message);
    g_error_free(error);
    if (usage)
        fprintf(stderr, "Try '%s --help'.\n", name);
    return usage ? EXIT_USAGE : failure;
}

bool usage_error(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return false;
}

int finish_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    say("cannot write to standard output: %s", g_strerror(errno));
    return failure;
}
