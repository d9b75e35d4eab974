/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap annotate: copies a capture, and adds RDMA metadata to its interfaces. */
#include "assign.h"
#include "cli/values.h"
#include "conflict.h"
#include "edit/commands.h"
#include "edit/copy.h"
#include "record/devices_json.h"
#include "record/options.h"
#include "record/problems.h"
#include "rewrite.h"

enum {
    /* The limit exists because matching the interfaces by name takes quadratic time. */
    MAX_INTERFACES = 4096,
};

struct request {
    struct copy_files files;
    const char *device, *from, *interface;
    bool replace;
};

#define READ(reader, member) CLI_READ(reader, struct request, member)

static const struct cli_group annotate_options = {
    "Options of annotate",
    (const struct cli_option[]){
        {"device", "NAME[:PORT]", READ(cli_text, device), .completer = COMPLETE_DEVICES,
         .help = "the RDMA port to add; by default it is found from the names of the capture's interfaces"},
        {"from", "DEVICES.json", READ(cli_text, from), .names_file = true,
         .help = "use the devices that `rdm1cap devices --json` listed on another host"},
        {"interface", "NAME|NUMBER", .letter = 'i', READ(cli_text, interface),
         .help = "annotate only this interface of the capture", .more = "Interfaces are numbered from 0."},
        {"replace", READ(cli_flag, replace),
         .help = "allow replacing a port that was measured while recording, or adding a port of another host",
         .more = "The error counters of a replaced port are removed. Without this option, annotate refuses "
                 "both with exit status 1."},
        {"force", READ(cli_flag, files.force), .help = "overwrite OUT"},
        {0},
    },
};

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

/* Returns the capture's interfaces, with `port` set in each one that is to be annotated. */
static GPtrArray *plan(const struct request *request, const struct verbs_inventory *inventory, GError **error)
{
    g_autoptr(GPtrArray) interfaces = rewrite_survey(request->files.in, error);

    if (!interfaces)
        return NULL;
    if (interfaces->len > MAX_INTERFACES) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s has more interfaces than the limit of %d",
                    request->files.in, MAX_INTERFACES);
        return NULL;
    }
    say_problems(inventory);
    if (!assign_ports(interfaces, inventory, request->interface, request->device, error)) {
        /*
         * Converting link type 247 to ERF is useful even without a port, unless the user asked for metadata.
         */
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

    /* Open OUT first, so that an error is reported before a long IN has been read. */
    if (!copy_open(&out, request->files.out, request->files.force, error))
        return false;

    struct pcapng_writer *writer = pcapng_writer_adopt(out.fd, out.label);
    g_autoptr(GPtrArray) interfaces = plan(request, inventory, error);
    const bool copied = interfaces && rewrite(request->files.in, interfaces, inventory, writer, error);
    const bool ok =
        pcapng_writer_close(writer, copied ? error : NULL) && copied && destination_publish(&out, error);
    copy_clear(&out);
    if (ok)
        say_result(interfaces);
    return ok;
}

static int annotate_main(int argc, char **argv)
{
    struct request request = {0};
    GError *error = NULL;

    if (!copy_parse(&annotate_command, argc, argv, &request, &request.files, &error))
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
