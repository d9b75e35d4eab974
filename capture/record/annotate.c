/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap annotate. */
#include <sys/stat.h>

#include "assign.h"
#include "cli/parse.h"
#include "cli/signals.h"
#include "cli/values.h"
#include "conflict.h"
#include "devices_json.h"
#include "file/destination.h"
#include "options.h"
#include "problems.h"
#include "program.h"
#include "rewrite.h"

enum {
    /* Matching names is quadratic. */
    MAX_INTERFACES = 4096,
};

struct request {
    const char *in, *out, *device, *from, *interface;
    bool force, replace;
};

/* The output, while it is incomplete. */
static const struct destination *volatile unfinished;

static void remove_unfinished(void)
{
    if (unfinished)
        destination_discard(unfinished);
}

#define READ(reader, member) CLI_READ(reader, struct request, member)

static const struct cli_group annotate_options = {
    "Options of annotate",
    (const struct cli_option[]){
        {"device", "NAME[:PORT]", READ(cli_text, device), .completer = COMPLETE_DEVICES,
         .help = "the RDMA port; by default it is found from the names of the capture's interfaces"},
        {"from", "DEVICES.json", READ(cli_text, from), .names_file = true,
         .help = "use the devices that `rdm1cap devices --json` listed on another host"},
        {"interface", "NAME|NUMBER", .letter = 'i', READ(cli_text, interface),
         .help = "annotate only this interface of the capture", .more = "The first has number 0."},
        {"replace", READ(cli_flag, replace),
         .help = "replace a port that was measured, or add another host's",
         .more = "The error counters of a replaced port are removed. Without this option, either is refused "
                 "with status 1."},
        {"force", READ(cli_flag, force), .help = "overwrite OUT"},
        {0},
    },
};

static bool parse(struct request *request, int argc, char **argv, GError **error)
{
    struct cli_words words;

    if (!cli_parse(&annotate_command, argc, argv, request, &words, error))
        return false;
    if (words.operand_count != 2)
        return usage_error(error, "annotate takes two files, IN and OUT");
    request->in = words.operands[0];
    request->out = words.operands[1];
    return true;
}

static bool check_files(const struct request *request, GError **error)
{
    struct stat in, out;
    const bool has_in = stat(request->in, &in) == 0;

    if (g_strcmp0(request->in, "-") == 0 || (has_in && !S_ISREG(in.st_mode)))
        return usage_error(error, "%s is not a regular file, and annotate must read IN twice", request->in);
    if (has_in && g_strcmp0(request->out, "-") != 0 && stat(request->out, &out) == 0 &&
        in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return usage_error(error, "IN and OUT are the same file; annotate never changes its input");
    return true;
}

static bool has_infiniband(const GPtrArray *interfaces)
{
    for (guint i = 0; i < interfaces->len; i++)
        if (((struct rewrite_interface *)interfaces->pdata[i])->link_type == LINKTYPE_INFINIBAND)
            return true;
    return false;
}

static void say_result(const GPtrArray *interfaces)
{
    for (guint i = 0; i < interfaces->len; i++) {
        const struct rewrite_interface *interface = interfaces->pdata[i];
        const char *name = interface->name ? interface->name : "no name";

        if (interface->link_type == LINKTYPE_INFINIBAND)
            say("interface %u (%s): link type 247 is now ERF", i, name);
        if (interface->port)
            say("interface %u (%s): RDMA port %s:%u", i, name, interface->port->device,
                interface->port->number);
    }
}

/* Returns the capture's interfaces, with a port assigned to each that is to get one. */
static GPtrArray *plan(const struct request *request, const struct verbs_inventory *inventory, GError **error)
{
    g_autoptr(GPtrArray) interfaces = rewrite_survey(request->in, error);

    if (!interfaces)
        return NULL;
    if (interfaces->len > MAX_INTERFACES) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s has more interfaces than the limit of %d",
                    request->in, MAX_INTERFACES);
        return NULL;
    }
    say_problems(inventory);
    if (!assign_ports(interfaces, inventory, request->interface, request->device, error)) {
        /* Converting is worth doing by itself, unless metadata was asked for. */
        if (!has_infiniband(interfaces) || request->device || request->from || request->interface)
            return NULL;
        say("only converting: %s", (*error)->message);
        g_clear_error(error);
        for (guint i = 0; i < interfaces->len; i++)
            ((struct rewrite_interface *)interfaces->pdata[i])->port = NULL;
    }
    return request->replace || conflict_check(interfaces, inventory, error) ? g_steal_pointer(&interfaces)
                                                                            : NULL;
}

static bool annotate(const struct request *request, const struct verbs_inventory *inventory, GError **error)
{
    struct destination out;

    signals_catch(&(struct signals_plan){.tidy = remove_unfinished});
    /* OUT is opened first, so that it is not refused only after a long IN has been read. */
    if (!destination_open(&out, request->out, DESTINATION_HIDDEN | (request->force ? DESTINATION_FORCE : 0),
                          error))
        return false;
    unfinished = &out;

    struct pcapng_writer *writer = pcapng_writer_adopt(out.fd, out.label);
    g_autoptr(GPtrArray) interfaces = plan(request, inventory, error);
    const bool copied = interfaces && rewrite(request->in, interfaces, inventory, writer, error);
    const bool ok =
        pcapng_writer_close(writer, copied ? error : NULL) && copied && destination_publish(&out, error);
    unfinished = NULL;
    destination_clear(&out);
    if (ok)
        say_result(interfaces);
    return ok;
}

static int annotate_main(int argc, char **argv)
{
    struct request request = {.in = "", .out = ""};
    GError *error = NULL;

    if (!parse(&request, argc, argv, &error) || !check_files(&request, &error))
        return say_error(error);

    struct verbs_inventory *inventory =
        request.from ? devices_json_read(request.from, &error) : verbs_inventory_take();
    const bool ok = inventory && annotate(&request, inventory, &error);
    verbs_inventory_free(inventory);
    return ok ? EXIT_SUCCESS : say_error(error);
}

const struct cli_command annotate_command = {
    .name = "annotate",
    .synopsis = "[OPTION...] IN OUT",
    .summary = "copy a pcap or pcapng file, and add the RDMA adapter and port",
    .notes = "Example:\n"
             "  rdm1cap annotate --from server.json --device mlx5_0:1 old.pcap new.pcapng\n",
    .groups = (const struct cli_group *const[]){&annotate_options, NULL},
    .run = annotate_main,
    .takes_operands = true,
};
