/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap scrub. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "account.h"
#include "cli/messages.h"
#include "cli/values.h"
#include "edit/commands.h"
#include "edit/copy.h"

struct request {
    struct copy_files files;
    const char *map;
};

static const struct cli_group scrub_options = {
    "Options of scrub",
    (const struct cli_option[]){
        {"map", "FILE", CLI_READ(cli_text, struct request, map), .names_file = true,
         .help = "save each address and its replacement; do not share this file"},
        {"force", CLI_READ(cli_flag, struct request, files.force), .help = "overwrite OUT and the map"},
        {0},
    },
};

/* Neither need exist yet, and their paths may differ. */
static bool are_one_file(const struct destination *a, const struct destination *b)
{
    struct stat first, second;

    return a->created == b->created && (!a->created || g_str_equal(a->name, b->name)) &&
           fstat(a->created ? a->folder : a->fd, &first) == 0 &&
           fstat(b->created ? b->folder : b->fd, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Closes the map's descriptor. */
static bool write_map(struct destination *map, const char *text, GError **error)
{
    FILE *file = fdopen(map->fd, "w");
    const bool put = file && fputs(text, file) >= 0;

    map->fd = file ? -1 : map->fd;
    if (file && fclose(file) == 0 && put)
        return true;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write %s: %s", map->label,
                g_strerror(errno));
    return false;
}

/* `map` may be NULL. Neither file gets its name before both are whole. */
static bool write_both(const char *in, struct destination *out, struct destination *map, GError **error)
{
    struct pcapng_writer *writer = pcapng_writer_adopt(out->fd, out->label);
    struct scrub_result result = {0};
    uint8_t key[PSEUDONYM_KEY_SIZE];

    out->fd = -1;

    const bool copied = pseudonym_key_draw(key, error) && scrub_file(in, key, writer, &result, error);
    const bool ok = pcapng_writer_close(writer, copied ? error : NULL) && copied &&
                    (!map || (write_map(map, result.map, error) && destination_publish(map, error))) &&
                    destination_publish(out, error);
    if (ok)
        scrub_say_account(&result);
    g_free(result.map);
    return ok;
}

static void close_and_clear(struct destination *destination)
{
    if (destination->fd >= 0)
        close(destination->fd);
    copy_clear(destination);
}

static bool write_with_map(const struct request *request, struct destination *out, GError **error)
{
    struct destination map;

    if (!copy_open(&map, request->map, request->files.force, error))
        return false;

    const bool ok = are_one_file(out, &map) ? usage_error(error, "OUT and the map are the same file")
                                            : write_both(request->files.in, out, &map, error);
    close_and_clear(&map);
    return ok;
}

static bool scrub(const struct request *request, GError **error)
{
    const struct copy_files *files = &request->files;
    struct destination out;

    if (request->map && copy_would_overwrite(request->map, files->in))
        return usage_error(error, "IN and the map are the same file; scrub never changes its input");
    if (request->map && g_str_equal(request->map, "-") && copy_would_overwrite("-", files->out))
        return usage_error(error, "OUT and the map are the same file");
    if (!copy_open(&out, files->out, files->force, error))
        return false;

    const bool ok =
        request->map ? write_with_map(request, &out, error) : write_both(files->in, &out, NULL, error);
    close_and_clear(&out);
    return ok;
}

static int scrub_main(int argc, char **argv)
{
    struct request request = {0};
    GError *error = NULL;

    return copy_parse(&scrub_command, argc, argv, &request, &request.files, &error) && scrub(&request, &error)
               ? EXIT_SUCCESS
               : say_error(error);
}

const struct cli_command scrub_command = {
    .name = "scrub",
    .synopsis = "[OPTION...] IN OUT",
    .summary = "copy a capture without file data, names, identities and addresses",
    .notes = "rdm1check gives the same report on the copy, but for addresses and frame numbers.\n"
             "\n"
             "Example:\n"
             "  rdm1cap scrub --map private.txt hang.pcapng shared.pcapng\n",
    .groups = (const struct cli_group *const[]){&scrub_options, NULL},
    .run = scrub_main,
    .takes_operands = true,
};
