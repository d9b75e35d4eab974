/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap devices: lists this host's RDMA devices and ports. */
#include <stdio.h>

#include "cli/parse.h"
#include "cli/values.h"
#include "commands.h"
#include "core/base/printable.h"
#include "devices_json.h"
#include "problems.h"

static void add_cell(GPtrArray *cells, const struct rdm1_port *port, enum rdm1_port_field field,
                     const char *unit)
{
    char value[RDM1_PORT_STRING_SIZE];
    g_autofree char *shown = rdm1_printable(rdm1_port_get(port, field, value));

    if (rdm1_port_code_key(field) && !rdm1_port_code_name(field, rdm1_port_integer(port, field)))
        g_ptr_array_add(cells, g_strconcat("code ", shown, NULL));
    else
        g_ptr_array_add(cells, g_strconcat(*shown ? shown : "-", unit, NULL));
}

static void add_port(GPtrArray *cells, const struct verbs_port *port)
{
    const uint32_t rate = rdm1_port_rate_mbps(&port->values);
    g_autoptr(GString) interfaces = g_string_new(port->interfaces->len ? NULL : "-");

    add_cell(cells, &port->values, RDM1_PORT_DEVICE, "");
    for (enum rdm1_port_field field = RDM1_PORT_NUMBER; field < RDM1_PORT_LINK_LAYER; field++)
        add_cell(cells, &port->values, field, field == RDM1_PORT_WIDTH ? "x" : "");
    g_ptr_array_add(cells, rate ? g_strdup_printf("%g Gb/s", rate / 1000.0) : g_strdup("-"));
    add_cell(cells, &port->values, RDM1_PORT_LINK_LAYER, "");
    for (guint i = 0; i < port->interfaces->len; i++)
        g_string_append_printf(interfaces, "%s%s", i ? "," : "", (char *)port->interfaces->pdata[i]);
    g_ptr_array_add(cells, rdm1_printable(interfaces->str));
}

/* `cells` holds the rows one after another. */
static void print_table(const char *const *headings, size_t columns, const GPtrArray *cells)
{
    size_t *widths = g_new0(size_t, columns);

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < columns + cells->len; i++) {
            const char *cell = i < columns ? headings[i] : cells->pdata[i - columns];
            const size_t column = i % columns, width = (size_t)g_utf8_strlen(cell, -1);

            widths[column] = MAX(widths[column], width);
            if (pass && column + 1 < columns)
                printf("%s%*s  ", cell, (int)(widths[column] - width), "");
            else if (pass)
                puts(cell);
        }
    }
    g_free(widths);
}

static void print_tables(const struct verbs_inventory *inventory)
{
    static const char *const device_headings[] = {"DEVICE", "FIRMWARE", "NODE GUID", "VENDOR",
                                                  "PART",   "HW REV",   "TRANSPORT"};
    static const char *const port_headings[] = {"DEVICE", "PORT",  "STATE", "MTU",        "LID",
                                                "WIDTH",  "SPEED", "RATE",  "LINK LAYER", "INTERFACE"};
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ports = g_ptr_array_new_with_free_func(g_free);

    for (guint d = 0; d < inventory->devices->len; d++) {
        const struct verbs_device *device = inventory->devices->pdata[d];

        for (enum rdm1_port_field field = RDM1_PORT_DEVICE; field < RDM1_PORT_NUMBER; field++)
            add_cell(devices, &device->values, field, "");
        for (guint p = 0; p < device->ports->len; p++)
            add_port(ports, device->ports->pdata[p]);
    }
    print_table(device_headings, G_N_ELEMENTS(device_headings), devices);
    putchar('\n');
    print_table(port_headings, G_N_ELEMENTS(port_headings), ports);
}

static int devices_main(int argc, char **argv)
{
    struct cli_words words;
    GError *error = NULL;
    bool json = false;

    if (!cli_parse(&devices_command, argc, argv, &json, &words, &error))
        return say_error(error);

    struct verbs_inventory *inventory = verbs_inventory_take();
    say_problems(inventory);
    if (json)
        devices_json_write(stdout, inventory);
    else if (inventory->devices->len)
        print_tables(inventory);
    verbs_inventory_free(inventory);
    return finish_printing();
}

static const struct cli_group devices_options = {
    "Options of devices",
    (const struct cli_option[]){
        {"json", .read = cli_flag, .help = "print JSON, which `annotate --from` reads"},
        {0},
    },
};

const struct cli_command devices_command = {
    .name = "devices",
    .synopsis = "[--json]",
    .summary = "list this host's RDMA devices and ports",
    .groups = (const struct cli_group *const[]){&devices_options, NULL},
    .run = devices_main,
};
