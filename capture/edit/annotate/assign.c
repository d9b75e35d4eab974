/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "assign.h"

#include "rewrite.h"

enum {
    MAX_LISTED = 16,
};

static bool ask_for_interface(const GPtrArray *interfaces, const char *problem, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < MIN(interfaces->len, MAX_LISTED); i++) {
        const struct rewrite_interface *interface = interfaces->pdata[i];

        g_string_append_printf(list, "%s%u (%s)", i ? ", " : "", i,
                               interface->name ? interface->name : "no name");
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s; --interface takes one of %s%s", problem,
                list->str, interfaces->len > MAX_LISTED ? " and so on" : "");
    return false;
}

static uint64_t earlier_guid(const struct rewrite_interface *interface)
{
    struct rdm1_port port;

    rdm1_port_parse(interface->description ? interface->description : "", &port);
    return port.node_guid;
}

/*
 * Returns true if all the interface blocks describe the same link. A port change, or `cat`, repeats an
 * interface block; but the eth0 of two hosts differ in their node GUIDs.
 */
static bool is_one_link(const GPtrArray *interfaces)
{
    const struct rewrite_interface *first = interfaces->pdata[0];

    for (guint i = 1; i < interfaces->len; i++) {
        const struct rewrite_interface *other = interfaces->pdata[i];

        if (!first->name || g_strcmp0(first->name, other->name) != 0 ||
            earlier_guid(first) != earlier_guid(other))
            return false;
    }
    return true;
}

static GPtrArray *select_interfaces(const GPtrArray *interfaces, const char *only)
{
    GPtrArray *selected = g_ptr_array_new();
    guint64 number = 0;
    const bool by_number = only && g_ascii_string_to_unsigned(only, 10, 0, G_MAXUINT, &number, NULL);

    for (guint i = 0; i < interfaces->len; i++) {
        struct rewrite_interface *interface = interfaces->pdata[i];

        if (!only || (by_number ? i == number : g_strcmp0(only, interface->name) == 0))
            g_ptr_array_add(selected, interface);
    }
    return selected;
}

/*
 * Assigns one port to all interfaces in `link`: the port that --device names, or else the only port that
 * carries the interface.
 */
static bool assign_link(const GPtrArray *link, const struct verbs_inventory *inventory, const char *device,
                        GError **error)
{
    const char *name = ((struct rewrite_interface *)link->pdata[0])->name;
    g_autoptr(GPtrArray) behind = verbs_ports_behind(inventory, name),
                         all = verbs_ports_behind(inventory, NULL);
    const struct verbs_port *port = behind->len == 1 ? behind->pdata[0] : NULL;

    if (device)
        port = verbs_port_named(inventory, device, name, error);
    else if (name && !behind->len)
        /* The capture was recorded on the adapter itself. */
        port = verbs_port_named(inventory, name, NULL, NULL);
    if (!port && !device) {
        g_autofree char *names = verbs_port_names(behind->len ? behind : all);

        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "cannot tell which RDMA port is behind %s; --device takes %s",
                    name ? name : "the capture's interface", names);
    }
    for (guint i = 0; port && i < link->len; i++)
        ((struct rewrite_interface *)link->pdata[i])->port = &port->values;
    return port != NULL;
}

/*
 * For a capture with several links: assigns a port only to the interfaces that this host runs over an RDMA
 * port.
 */
static bool assign_by_name(const GPtrArray *interfaces, const struct verbs_inventory *inventory,
                           const char *device, GError **error)
{
    bool any = false;
    GError *unknown = NULL;

    if (device && !verbs_port_named(inventory, device, NULL, &unknown) &&
        unknown->code == G_FILE_ERROR_NODEV) {
        g_propagate_error(error, unknown);
        return false;
    }
    g_clear_error(&unknown);
    for (guint i = 0; i < interfaces->len; i++) {
        struct rewrite_interface *interface = interfaces->pdata[i];

        if (!interface->name)
            continue;

        g_autoptr(GPtrArray) behind = verbs_ports_behind(inventory, interface->name);
        const struct verbs_port *port = behind->len == 1 ? behind->pdata[0] : NULL;
        if (device)
            port = verbs_port_named(inventory, device, interface->name, NULL);
        if (!port || !verbs_port_carries(port, interface->name))
            continue;

        g_autoptr(GPtrArray) namesakes = select_interfaces(interfaces, interface->name);
        if (namesakes->len && !is_one_link(namesakes))
            return ask_for_interface(interfaces, "interfaces of different hosts have the same name", error);
        interface->port = &port->values;
        any = true;
    }
    return any || ask_for_interface(interfaces, "cannot tell which interface ran over the RDMA port", error);
}

bool assign_ports(const GPtrArray *interfaces, const struct verbs_inventory *inventory, const char *only,
                  const char *device, GError **error)
{
    g_autoptr(GPtrArray) selected = select_interfaces(interfaces, only),
                         ports = verbs_ports_behind(inventory, NULL);

    if (!ports->len || !interfaces->len) {
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_NODEV, "%s",
            ports->len
                ? "the capture has no interface"
                : "there is no RDMA port to add; --from takes another host's `rdm1cap devices --json`");
        return false;
    }
    if (!selected->len)
        return ask_for_interface(interfaces, "the capture has no such interface", error);
    if (is_one_link(selected))
        return assign_link(selected, inventory, device, error);
    if (only)
        return ask_for_interface(interfaces, "interfaces of different hosts have the same name", error);
    return assign_by_name(interfaces, inventory, device, error);
}
