/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inventory.h"

#include <string.h>

enum {
    STATE_ACTIVE = 4,
    LINK_LAYER_INFINIBAND = 1,
    VENDOR_MELLANOX = 0x2c9,
    VENDOR_RXE = 0xffffff,
    VENDOR_SIW = 0x626d74,
};

static void free_port(void *data)
{
    struct verbs_port *port = data;

    g_ptr_array_unref(port->interfaces);
    g_free(port);
}

static void free_device(void *data)
{
    struct verbs_device *device = data;

    g_ptr_array_unref(device->ports);
    g_free(device);
}

struct verbs_inventory *verbs_inventory_new(const char *host)
{
    struct verbs_inventory *inventory = g_new0(struct verbs_inventory, 1);

    inventory->host = g_strdup(host);
    inventory->devices = g_ptr_array_new_with_free_func(free_device);
    inventory->problems = g_ptr_array_new_with_free_func(g_free);
    inventory->left_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return inventory;
}

void verbs_inventory_free(struct verbs_inventory *inventory)
{
    if (!inventory)
        return;
    g_ptr_array_unref(inventory->devices);
    g_ptr_array_unref(inventory->problems);
    g_hash_table_unref(inventory->left_out);
    g_free(inventory->host);
    g_free(inventory);
}

struct verbs_device *verbs_add_device(struct verbs_inventory *inventory, const struct rdm1_port *values)
{
    struct verbs_device *device = g_new(struct verbs_device, 1);

    *device = (struct verbs_device){*values, g_ptr_array_new_with_free_func(free_port)};
    g_ptr_array_add(inventory->devices, device);
    return device;
}

struct verbs_port *verbs_add_port(struct verbs_device *device, const struct rdm1_port *values)
{
    struct verbs_port *port = g_new(struct verbs_port, 1);

    *port = (struct verbs_port){*values, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(device->ports, port);
    return port;
}

bool verbs_is_software(const struct rdm1_port *port)
{
    /* Older kernels report vendor 0 for rxe. */
    return port->vendor_id == VENDOR_RXE || port->vendor_id == VENDOR_SIW || port->vendor_id == 0;
}

enum verbs_driver verbs_driver_of(const struct rdm1_port *port)
{
    /* The PCI device IDs of mlx4 lie in two ranges, to which no more will be added. */
    const uint32_t part = port->part_id;
    const bool mlx4 = (part >= 0x1002 && part <= 0x1010) || (part >= 0x6340 && part <= 0x6778);

    if (port->vendor_id == VENDOR_MELLANOX)
        return mlx4 ? VERBS_MLX4 : VERBS_MLX5;
    /* The vendor ID comes from the firmware, where a reseller may have replaced it. */
    return mlx4 && port->link_layer == LINK_LAYER_INFINIBAND ? VERBS_MLX4 : VERBS_OTHER_DRIVER;
}

bool verbs_port_carries(const struct verbs_port *port, const char *interface)
{
    return g_ptr_array_find_with_equal_func(port->interfaces, interface, g_str_equal, NULL);
}

void verbs_add_interface(struct verbs_port *port, const char *name)
{
    if (!*name || verbs_port_carries(port, name))
        return;
    if (!port->interfaces->len)
        rdm1_port_set(&port->values, "netdev", name);
    g_ptr_array_add(port->interfaces, g_strdup(name));
}

const char *verbs_status_name(enum verbs_status status)
{
    static const char *const names[VERBS_STATUSES] = {
        [VERBS_OK] = "ok",
        [VERBS_NO_LIBRARY] = "no-library",
        [VERBS_NO_KERNEL_SUPPORT] = "no-kernel-support",
        [VERBS_NO_PROVIDER] = "no-provider",
        [VERBS_NO_ACCESS] = "no-access",
        [VERBS_NO_DEVICE] = "no-device",
    };

    return names[status];
}

GPtrArray *verbs_ports_behind(const struct verbs_inventory *inventory, const char *interface)
{
    GPtrArray *found = g_ptr_array_new();
    int active = 0;

    for (guint d = 0; d < inventory->devices->len; d++) {
        const struct verbs_device *device = inventory->devices->pdata[d];

        for (guint p = 0; p < device->ports->len; p++) {
            struct verbs_port *port = device->ports->pdata[p];

            if (!interface || verbs_port_carries(port, interface))
                g_ptr_array_insert(found, port->values.state == STATE_ACTIVE ? active++ : -1, port);
        }
    }
    return found;
}

char *verbs_port_names(const GPtrArray *ports)
{
    GString *names = g_string_new(NULL);

    for (guint i = 0; i < ports->len; i++) {
        const struct verbs_port *port = ports->pdata[i];

        g_string_append_printf(names, "%s%s:%u", i ? ", " : "", port->values.device, port->values.number);
    }
    return g_string_free(names, FALSE);
}

const struct verbs_port *verbs_port_named(const struct verbs_inventory *inventory, const char *name,
                                          const char *interface, GError **error)
{
    g_autoptr(GPtrArray) all = verbs_ports_behind(inventory, NULL);
    g_autoptr(GPtrArray) of_device = g_ptr_array_new();

    for (guint i = 0; i < all->len; i++) {
        struct verbs_port *port = all->pdata[i];
        g_autofree char *full = g_strdup_printf("%s:%u", port->values.device, port->values.number);
        const bool same_device = strcmp(name, port->values.device) == 0;

        if (strcmp(name, full) == 0 || (same_device && interface && verbs_port_carries(port, interface)))
            return port;
        if (same_device)
            g_ptr_array_add(of_device, port);
    }
    if (of_device->len == 1)
        return of_device->pdata[0];

    g_autofree char *names = verbs_port_names(of_device->len ? of_device : all);
    if (of_device->len)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s has several ports; name one of %s", name,
                    names);
    else
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NODEV, "there is no RDMA port %s; %s%s", name,
                    all->len ? "there are " : "this host has none", names);
    return NULL;
}
