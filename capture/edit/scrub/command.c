/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap scrub: its options, its output files and its summary. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/messages.h"
#include "cli/values.h"
#include "edit/commands.h"
#include "edit/copy.h"
#include "packets.h"
#include "scrub.h"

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

struct item {
    uint64_t count;
    const char *one, *several;
};

/* Prints one line of counts, and omits the items whose count is 0. */
static void say_items(const char *verb, const struct item *items, const char *always)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (; items->one; items++)
        if (items->count > 0)
            g_string_append_printf(line, "%" PRIu64 " %s, ", items->count,
                                   items->count == 1 ? items->one : items->several);
    say("%s %s%s%s", verb, line->str, line->len > 0 ? "and " : "", always);
}

/* Prints what scrub kept, replaced and removed. */
static void say_summary(const struct scrub_result *r)
{
    const uint64_t *fields = r->fields;

    say("kept %" PRIu64 " of %" PRIu64
        " packets, with their times, lengths, ports, sequence numbers and flags; "
        "XIDs, credits and chunk layout; procedures, statuses, counts, offsets and the lengths of names; and "
        "the "
        "adapter's model and counters",
        r->counts.kept, r->counts.kept + r->counts.dropped);
    say_items("replaced",
              (const struct item[]){
                  {r->addresses, "distinct address", "distinct addresses"},
                  {fields[CLASS_NAME], "file name", "file names"},
                  {fields[CLASS_FILE_HANDLE], "file handle", "file handles"},
                  {fields[CLASS_IDENTIFIER], "state id, verifier or other identifier",
                   "state ids, verifiers and other identifiers"},
                  {0},
              },
              "every RDMA handle and virtual address");
    say_items(
        "removed",
        (const struct item[]){
            {r->counts.dropped, "packet of another protocol", "packets of other protocols"},
            {fields[CLASS_ENTRY], "directory entry", "directory entries"},
            {fields[CLASS_LINK], "link target", "link targets"},
            {fields[CLASS_OWNER], "owner or group", "owners and groups"},
            {fields[CLASS_ATTRIBUTE], "attribute", "attributes"},
            {fields[CLASS_CREDENTIAL], "credential", "credentials"},
            {fields[CLASS_TEXT], "host name or other text", "host names and other texts"},
            {r->counts.texts, "comment, name or block of the file", "comments, names and blocks of the file"},
            {0},
        },
        "all file data and every byte that is not known to be safe");
    if (r->counts.kept == 0)
        say("warning: IN holds no RPC-over-RDMA or NFS in a link type and tunnel that scrub knows");
    if (r->overflows > 0)
        say("warning: %" PRIu64
            " packets were written before the packets that explain them, which came over %d "
            "MiB later. Their contents are removed, so compare the reports on IN and OUT",
            r->overflows, SCRUB_MAX_HELD_BYTES >> 20);
}

/*
 * Returns true if both destinations are the same file, even if it does not exist yet or their paths differ.
 */
static bool are_one_file(const struct destination *a, const struct destination *b)
{
    struct stat first, second;

    return a->created == b->created && (!a->created || g_str_equal(a->name, b->name)) &&
           fstat(a->created ? a->folder : a->fd, &first) == 0 &&
           fstat(b->created ? b->folder : b->fd, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Writes the map, and closes its descriptor. */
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

/* Writes OUT and the map, which may be NULL. Neither file gets its final name until both are complete. */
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
        say_summary(&result);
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
    .notes = "rdm1check gives the same report on the copy, except for addresses, handles and\n"
             "frame numbers.\n"
             "\n"
             "Example:\n"
             "  rdm1cap scrub --map private.txt hang.pcapng shared.pcapng\n",
    .groups = (const struct cli_group *const[]){&scrub_options, NULL},
    .run = scrub_main,
    .takes_operands = true,
};
