/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sysfs.h"

#include <stdlib.h>
#include <string.h>

/*
 * Drivers name their counters freely. These substrings distinguish the error counters from the traffic
 * counters.
 */
#define ERROR_WORDS "err|discard|drop|downed|duplicate|out_of_|timeout|retry|retrans|rnr|nak|cnp|ecn"
#define UPPER_PREFIX "upper_"

/* Returns a new path below /sys/class. */
G_GNUC_PRINTF(1, 2) static char *class_path(const char *format, ...)
{
    const char *root = secure_getenv("SYSFS_PATH");
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *below = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_build_filename(root ? root : "/sys", "class", below, NULL);
}

static int compare_entries(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Returns the sorted names in a directory; the array is empty if the directory does not exist. */
static GPtrArray *entries(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_entries);
    return names;
}

/* Returns the text of a sysfs attribute, or an empty string if it cannot be read. */
static char *attribute(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : g_strdup("");
}

GPtrArray *verbs_sysfs_devices(void)
{
    g_autofree char *folder = class_path("infiniband");

    return entries(folder);
}

bool verbs_sysfs_has_device(const char *device)
{
    g_autoptr(GPtrArray) names = verbs_sysfs_devices();

    return g_ptr_array_find_with_equal_func(names, device, g_str_equal, NULL);
}

char *verbs_sysfs_device_file(const char *device)
{
    g_autofree char *folder = class_path("infiniband_verbs");
    g_autoptr(GPtrArray) names = entries(folder);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *entry = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *owner = attribute(entry, "ibdev");

        if (g_str_equal(owner, device))
            return g_build_filename("/dev/infiniband", names->pdata[i], NULL);
    }
    return NULL;
}

static void add_named(struct verbs_port *port, const char *folder, const char *name)
{
    g_autofree char *interface = attribute(folder, name);

    verbs_add_interface(port, interface);
}

/* RoCE has a GID for each address of the port's interface, and of the VLANs and bonds on it. */
static void add_from_gids(struct verbs_port *port)
{
    g_autofree char *folder =
        class_path("infiniband/%s/ports/%u/gid_attrs/ndevs", port->values.device, port->values.number);
    g_autoptr(GPtrArray) gids = entries(folder);

    for (guint i = 0; i < gids->len; i++)
        add_named(port, folder, gids->pdata[i]);
}

/* IPoIB interfaces belong to the same PCI function as the device, and their dev_port counts from 0. */
static void add_from_bus(struct verbs_port *port)
{
    g_autofree char *folder = class_path("infiniband/%s/device/net", port->values.device);
    g_autoptr(GPtrArray) names = entries(folder);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *interface = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *index = attribute(interface, "dev_port");

        if (*index && g_ascii_strtoull(index, NULL, 10) + 1 == port->values.number)
            verbs_add_interface(port, names->pdata[i]);
    }
}

/*
 * Adds the interfaces stacked on the port's interfaces. The list grows during the loop, so a VLAN on a bond
 * is found too.
 */
static void add_stacked(struct verbs_port *port)
{
    for (guint i = 0; i < port->interfaces->len; i++) {
        g_autofree char *folder = class_path("net/%s", (char *)port->interfaces->pdata[i]);
        g_autoptr(GPtrArray) names = entries(folder);

        for (guint n = 0; n < names->len; n++)
            if (g_str_has_prefix(names->pdata[n], UPPER_PREFIX))
                verbs_add_interface(port, (char *)names->pdata[n] + strlen(UPPER_PREFIX));
    }
}

void verbs_sysfs_add_interfaces(struct verbs_inventory *inventory)
{
    g_autoptr(GPtrArray) ports = verbs_ports_behind(inventory, NULL);

    for (guint i = 0; i < ports->len; i++) {
        struct verbs_port *port = ports->pdata[i];
        g_autofree char *device = class_path("infiniband/%s", port->values.device);

        add_named(port, device, "parent"); /* only rxe has this attribute */
        add_from_gids(port);
        /* The PCI function is the last resort, because it can also carry interfaces of other ports. */
        if (!port->interfaces->len)
            add_from_bus(port);
        add_stacked(port);
    }
}

static int compare_names(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

GTree *verbs_error_counters(const struct rdm1_port *port)
{
    static const char *const groups[] = {"counters", "hw_counters"};
    g_autoptr(GRegex) is_error = g_regex_new(ERROR_WORDS, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    GTree *counters = g_tree_new_full(compare_names, NULL, g_free, g_free);

    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++) {
        g_autofree char *folder =
            class_path("infiniband/%s/ports/%u/%s", port->device, port->number, groups[g]);
        g_autoptr(GPtrArray) names = entries(folder);

        for (guint i = 0; i < names->len; i++) {
            if (!g_regex_match(is_error, names->pdata[i], 0, NULL))
                continue;

            g_autofree char *text = attribute(folder, names->pdata[i]);
            guint64 value = 0;
            if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &value, NULL))
                g_tree_insert(counters, g_strdup(names->pdata[i]), g_memdup2(&value, sizeof value));
        }
    }
    return counters;
}

uint64_t verbs_packet_count(const struct rdm1_port *port)
{
    g_autofree char *folder = class_path("infiniband/%s/ports/%u/counters", port->device, port->number);
    g_autofree char *received = attribute(folder, "port_rcv_packets"),
                    *sent = attribute(folder, "port_xmit_packets");

    return g_ascii_strtoull(received, NULL, 10) + g_ascii_strtoull(sent, NULL, 10);
}
