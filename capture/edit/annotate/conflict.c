/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "conflict.h"

#include "cli/messages.h"
#include "record/metadata.h"
#include "rewrite.h"

static char *name_port(const struct rdm1_port *port)
{
    return rdm1_port_has(port, RDM1_PORT_DEVICE) ? g_strdup_printf("%s:%u", port->device, port->number)
                                                 : g_strdup("without a readable name");
}

/* Describes the interface's existing metadata, such as "has the measured port mlx5_0:1 of host a". */
static char *describe_earlier(const struct rewrite_interface *interface, const struct rdm1_port *earlier)
{
    const GPtrArray *hosts = interface->hosts;
    g_autofree char *port = earlier ? name_port(earlier) : NULL;

    if (!port)
        return g_strdup_printf("was recorded on host %s", (const char *)hosts->pdata[0]);
    /* A merged capture does not say which of its hosts an interface belongs to. */
    return g_strdup_printf("has the %s port %s%s%s", interface->annotated ? "annotated" : "measured", port,
                           hosts->len == 1 ? " of host " : "",
                           hosts->len == 1 ? (const char *)hosts->pdata[0] : "");
}

static bool check_interface(struct rewrite_interface *interface, guint number, const char *host,
                            GError **error)
{
    const char *name = interface->name ? interface->name : "no name";
    struct rdm1_port earlier;
    const bool has_port = rdm1_port_parse(interface->description ? interface->description : "", &earlier) !=
                          RDM1_PORT_TEXT_NONE;
    const bool measured = has_port && !interface->annotated;
    const bool other_host =
        interface->hosts->len && !g_ptr_array_find_with_equal_func(interface->hosts, host, g_str_equal, NULL);

    if (!measured && !other_host)
        return true;

    g_autofree char *changes = metadata_differences(&earlier, interface->port);
    if (!changes && !other_host) {
        say("interface %u (%s) has the port %s:%u already", number, name, earlier.device, earlier.number);
        interface->port = NULL;
        return true;
    }

    g_autofree char *before = describe_earlier(interface, has_port ? &earlier : NULL);
    g_autofree char *old_name = name_port(&earlier), *new_name = name_port(interface->port);
    g_autofree char *detail =
        changes && g_str_equal(old_name, new_name) ? g_strdup_printf(" (%s)", changes) : g_strdup("");
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                "interface %u (%s) %s, and would get the port %s of %s%s%s; --replace allows that", number,
                name, before, new_name, *host ? "host " : "an unnamed host", host, detail);
    return false;
}

bool conflict_check(const GPtrArray *interfaces, const struct verbs_inventory *inventory, GError **error)
{
    for (guint i = 0; i < interfaces->len; i++) {
        struct rewrite_interface *interface = interfaces->pdata[i];

        if (interface->port && !check_interface(interface, i, inventory->host, error))
            return false;
    }
    return true;
}
