/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap as an extcap program, through which Wireshark lists interfaces and captures their packets. */
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <pcap/pcap.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/parse.h"
#include "cli/values.h"
#include "commands.h"
#include "core/base/printable.h"
#include "filter.h"
#include "verbs/inventory.h"
#include "verbs/sniffer.h"

#define PREFIX "rdm1cap-"

/* An invocation that sets none of the flags asks to validate its filter. */
struct request {
    struct options options; /* must be first, because interface_options fills a struct options */
    bool interfaces, link_types, config, capture;
};

static void print_interface(const char *name, const char *note)
{
    g_autofree char *shown_name = rdm1_printable(name), *shown_note = rdm1_printable(note);

    /* The extcap protocol cannot escape braces or control characters, so such a name is left out. */
    if (g_str_equal(name, shown_name) && !strpbrk(name, "{}"))
        printf("interface {value=" PREFIX "%s}{display=%s with RDMA metadata%s%s}\n", name, name,
               *note ? ", " : "", g_strdelimit(shown_note, "{}", '?'));
}

static void print_netdev(const struct verbs_inventory *inventory, const char *name)
{
    g_autoptr(GPtrArray) ports = verbs_ports_behind(inventory, name);
    g_autofree char *names = verbs_port_names(ports);

    print_interface(name, names);
}

static void print_adapters(const struct verbs_inventory *inventory)
{
    g_autoptr(GPtrArray) ports = verbs_ports_behind(inventory, NULL);

    for (guint i = 0; i < ports->len; i++) {
        const struct rdm1_port *port = &((struct verbs_port *)ports->pdata[i])->values;
        g_autofree char *name = g_strdup_printf("%s:%u", port->device, port->number);

        if (!verbs_is_software(port))
            print_interface(name, "sniffer");
    }
}

static int list_interfaces(void)
{
    char why[PCAP_ERRBUF_SIZE];
    pcap_if_t *sources = NULL;

    if (pcap_findalldevs(&sources, why) != 0) {
        say("cannot list interfaces: %s", why);
        return EXIT_FAILURE;
    }

    struct verbs_inventory *inventory = verbs_inventory_take();
    puts("extcap {version=" RDM1_VERSION "}");
    for (const pcap_if_t *source = sources; source; source = source->next)
        if ((source->flags & PCAP_IF_UP && if_nametoindex(source->name)) || g_str_equal(source->name, "any"))
            print_netdev(inventory, source->name);
    print_adapters(inventory);
    verbs_inventory_free(inventory);
    pcap_freealldevs(sources);
    return finish_printing();
}

/*
 * Only a name with a port number is looked up, because Wireshark runs the program at each keystroke in a
 * filter.
 */
static bool find_adapter(const char *interface, struct rdm1_port *port)
{
    struct verbs_inventory *inventory = strchr(interface, ':') ? verbs_inventory_take() : NULL;
    const struct verbs_port *found = inventory ? verbs_port_named(inventory, interface, NULL, NULL) : NULL;

    if (found)
        *port = found->values;
    verbs_inventory_free(inventory);
    return found != NULL;
}

/* For a network interface the link type is a guess. The capture itself carries the real one. */
static int likely_link_type(const char *interface, const struct rdm1_port *adapter)
{
    if (adapter && verbs_sniffer_is_infiniband(adapter))
        return DLT_ERF;
    return g_str_equal(interface, "any") ? DLT_LINUX_SLL2 : DLT_EN10MB;
}

static void print_link_type(int type)
{
    printf("dlt {number=%d}{name=%s}{display=%s}\n", type, pcap_datalink_val_to_name(type),
           pcap_datalink_val_to_description(type));
}

/* Wireshark shows any output as the reason why the filter is invalid. */
static void check_filter(const struct options *options, const struct rdm1_port *adapter)
{
    struct bpf_program program = {0};
    g_autoptr(GError) error = NULL;

    if (adapter)
        filter_compile_for_port(&program, options->filter, adapter, &error);
    else
        filter_compile(&program, options->filter, likely_link_type(options->interface, NULL), &error);
    if (error)
        puts(error->message);
    pcap_freecode(&program);
}

static void print_config(const struct rdm1_port *adapter)
{
    printf("arg {number=0}{call=--snapshot-length}{display=Bytes to keep of each packet}{type=unsigned}"
           "{range=0,262144}{default=262144}\n"
           "arg {number=1}{call=--buffer-size}{display=Capture buffer "
           "(KiB)}{type=unsigned}{range=1,2048000}%s\n",
           adapter ? "{default=2048000}{tooltip=Reduced to what the adapter and locked memory allow}"
                   : "{default=32768}{tooltip=Raise this if packets are dropped}");
    if (!adapter)
        puts("arg {number=2}{call=--device}{display=RDMA port}{type=string}{placeholder=found from the "
             "interface}"
             "{tooltip=NAME or NAME:PORT, as rdm1cap devices lists them}\n"
             "arg {number=3}{call=--no-promiscuous-mode}{display=Only this host's packets}"
             "{tooltip=Do not turn on promiscuous mode}{type=boolflag}");
}

static int capture(struct options *options, const char *fifo)
{
    /* Open the FIFO first, so that Wireshark sees it close after any failure. */
    const int fd = open(fifo, O_WRONLY | O_CLOEXEC);

    if (fd < 0 || dup2(fd, STDOUT_FILENO) < 0) {
        say("cannot open %s: %s", fifo, g_strerror(errno));
        return EXIT_FAILURE;
    }
    close(fd);
    options->path = "-";
    options->quiet = true;
    return record(options);
}

static int extcap_main(int argc, char **argv)
{
    struct request request = {0};
    struct options *options = &request.options;
    struct cli_words words;
    GError *error = NULL;

    if (!cli_parse(&extcap_command, argc, argv, &request, &words, &error))
        return say_error(error);
    if (request.interfaces)
        return list_interfaces();
    if (!options->interface || !g_str_has_prefix(options->interface, PREFIX) ||
        (request.capture && !options->path)) {
        usage_error(&error,
                    "an extcap call needs --extcap-interface " PREFIX "NAME, and --capture needs --fifo");
        return say_error(error);
    }
    options->interface += strlen(PREFIX);
    if (request.capture)
        return capture(options, options->path);

    struct rdm1_port port;
    const struct rdm1_port *adapter = find_adapter(options->interface, &port) ? &port : NULL;
    if (request.link_types)
        print_link_type(likely_link_type(options->interface, adapter));
    else if (request.config)
        print_config(adapter);
    else
        check_filter(options, adapter);
    return finish_printing();
}

#define READ(reader, member) CLI_READ(reader, struct request, member)

static const struct cli_group extcap_options = {
    "Wireshark's calls",
    (const struct cli_option[]){
        {"extcap-interfaces", READ(cli_flag, interfaces), .help = "list the interfaces"},
        {"extcap-dlts", READ(cli_flag, link_types), .help = "print the interface's link type"},
        {"extcap-config", READ(cli_flag, config), .help = "describe the interface's options"},
        {"capture", READ(cli_flag, capture), .help = "record the interface"},
        {"extcap-version", "VERSION", .value_is_optional = true,
         .help = "Wireshark's version, which is ignored"},
        {"extcap-interface", "NAME", READ(cli_text, options.interface), .help = "the interface, as listed"},
        {"extcap-capture-filter", "FILTER", READ(cli_text, options.filter), .help = "the capture filter"},
        {"fifo", "FILE", READ(cli_text, options.path), .help = "where to write"},
        {0},
    },
};

const struct cli_command extcap_command = {
    .groups = (const struct cli_group *const[]){&extcap_options, &interface_options, NULL},
    .run = extcap_main,
    .takes_operands = true,
    /* Wireshark passes "" for a field of its dialog that was left empty. */
    .ignores_empty_values = true,
};
