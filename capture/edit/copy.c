/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "copy.h"

#include <sys/stat.h>

#include "cli/messages.h"
#include "cli/parse.h"
#include "cli/signals.h"

static const struct destination *volatile unfinished[2];

static void remove_unfinished(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++)
        if (unfinished[i])
            destination_discard(unfinished[i]);
}

bool copy_would_overwrite(const char *output, const char *path)
{
    struct stat written, other;

    return stat(path, &other) == 0 &&
           (g_str_equal(output, "-") ? fstat(STDOUT_FILENO, &written) : stat(output, &written)) == 0 &&
           written.st_dev == other.st_dev && written.st_ino == other.st_ino;
}

bool copy_parse(const struct cli_command *command, int argc, char **argv, void *settings,
                struct copy_files *files, GError **error)
{
    struct cli_words words;
    struct stat in;

    if (!cli_parse(command, argc, argv, settings, &words, error))
        return false;
    if (words.operand_count != 2)
        return usage_error(error, "%s takes two files, IN and OUT", command->name);
    files->in = words.operands[0];
    files->out = words.operands[1];
    if (g_str_equal(files->in, "-") || (stat(files->in, &in) == 0 && !S_ISREG(in.st_mode)))
        return usage_error(error, "%s is not a regular file, and %s must read IN twice", files->in,
                           command->name);
    if (copy_would_overwrite(files->out, files->in))
        return usage_error(error, "IN and OUT are the same file; %s never changes its input", command->name);
    return true;
}

bool copy_open(struct destination *destination, const char *path, bool force, GError **error)
{
    /* With two destinations, one may be a pipe, and SIGPIPE would leave the other's temporary file behind. */
    signals_catch(
        &(struct signals_plan){.tidy = remove_unfinished, .survives_broken_pipe = unfinished[0] != NULL});
    if (!destination_open(destination, path, DESTINATION_HIDDEN | (force ? DESTINATION_FORCE : 0), error))
        return false;
    unfinished[unfinished[0] != NULL] = destination;
    return true;
}

void copy_clear(struct destination *destination)
{
    destination_discard(destination);
    unfinished[unfinished[0] != destination] = NULL;
    destination_clear(destination);
}
