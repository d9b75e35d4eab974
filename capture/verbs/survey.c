/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes this host's inventory, through libibverbs, netlink and sysfs. */
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <stdio.h>

#include "inventory.h"
#include "library.h"
#include "netlink.h"
#include "sysfs.h"

G_GNUC_PRINTF(2, 3) static void add_problem(struct verbs_inventory *inventory, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(inventory->problems, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Records that a device or port is skipped. `name` is NAME or NAME:PORT. */
G_GNUC_PRINTF(3, 4)
static void skip(struct verbs_inventory *inventory, const char *name, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_problem(inventory, "%s is skipped: %s", name, why);
    g_hash_table_insert(inventory->left_out, g_strdup(name), why);
}

static void add_ports(struct verbs_inventory *inventory, const struct verbs_library *library,
                      struct ibv_context *context, struct verbs_device *device, uint32_t count)
{
    for (uint32_t number = 1; number <= count; number++) {
        g_autofree char *name = g_strdup_printf("%s:%u", device->values.device, number);
        struct rdm1_port values = device->values;

        values.number = number;
        const int failure = verbs_query_port(library, context, &values);
        if (failure)
            skip(inventory, name, "ibv_query_port: %s", g_strerror(failure));
        else
            verbs_add_port(device, &values);
    }
}

static void add_device(struct verbs_inventory *inventory, const struct verbs_library *library,
                       struct ibv_device *listed)
{
    struct rdm1_port values = {.present = VERBS_FIELDS_BEFORE(RDM1_PORT_NUMBER)};
    struct ibv_device_attr attr = {0};

    g_strlcpy(values.device, library->get_device_name(listed), sizeof values.device);
    struct ibv_context *context = library->open_device(listed);
    if (!context) {
        const int number = errno;

        skip(inventory, values.device, "ibv_open_device: %s%s", g_strerror(number),
             number == EACCES || number == EPERM ? " (give this user or container access to /dev/infiniband)"
                                                 : "");
        return;
    }

    const int failure = library->query_device(context, &attr);
    if (failure) {
        skip(inventory, values.device, "ibv_query_device: %s", g_strerror(verbs_errno(failure)));
    } else {
        snprintf(values.firmware, sizeof values.firmware, "%.*s", (int)sizeof attr.fw_ver, attr.fw_ver);
        values.node_guid = be64toh(attr.node_guid);
        values.vendor_id = attr.vendor_id;
        values.part_id = attr.vendor_part_id;
        values.hw_rev = attr.hw_ver;
        values.transport = (uint32_t)listed->transport_type;
        add_ports(inventory, library, context, verbs_add_device(inventory, &values), attr.phys_port_cnt);
    }
    library->close_device(context);
}

static bool is_listed(const struct verbs_library *library, struct ibv_device **list, int count,
                      const char *name)
{
    for (int i = 0; i < count; i++)
        if (g_str_equal(library->get_device_name(list[i]), name))
            return true;
    return false;
}

/*
 * libibverbs silently omits a device that has no provider or no device file. Find such devices in sysfs, and
 * record why they are missing.
 */
static enum verbs_status explain_unlisted(struct verbs_inventory *inventory,
                                          const struct verbs_library *library, struct ibv_device **list,
                                          int count)
{
    g_autoptr(GPtrArray) names = verbs_sysfs_devices();
    enum verbs_status status = count ? VERBS_NO_ACCESS : VERBS_NO_DEVICE;

    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];

        if (is_listed(library, list, count, name))
            continue;

        g_autofree char *file = verbs_sysfs_device_file(name);
        if (file && !g_file_test(file, G_FILE_TEST_EXISTS)) {
            status = VERBS_NO_ACCESS;
            skip(inventory, name, "%s is missing (in a container, pass it in)", file);
        } else {
            status = VERBS_NO_PROVIDER;
            skip(inventory, name, "libibverbs has no provider for it (install ibverbs-providers)");
        }
    }
    if (status == VERBS_NO_DEVICE)
        add_problem(inventory, "this host has no RDMA device");
    return status;
}

static enum verbs_status list_devices(struct verbs_inventory *inventory)
{
    struct verbs_library library;
    int count = 0;

    if (!verbs_library_load(&library)) {
        add_problem(inventory, "no verbs library (install libibverbs1; on RHEL, libibverbs): %s", dlerror());
        return VERBS_NO_LIBRARY;
    }

    struct ibv_device **list = library.get_device_list(&count);
    if (!list && errno == ENOSYS) {
        add_problem(inventory, "no kernel support for RDMA verbs (the module is ib_uverbs)");
        return VERBS_NO_KERNEL_SUPPORT;
    }
    if (!list) {
        add_problem(inventory, "cannot list RDMA devices: ibv_get_device_list: %s", g_strerror(errno));
        return VERBS_NO_ACCESS;
    }
    for (int i = 0; i < count; i++)
        add_device(inventory, &library, list[i]);

    const enum verbs_status status = explain_unlisted(inventory, &library, list, count);
    library.free_device_list(list);
    return inventory->devices->len ? VERBS_OK : status;
}

struct verbs_inventory *verbs_inventory_take(void)
{
    struct verbs_inventory *inventory = verbs_inventory_new(g_get_host_name());

    inventory->status = list_devices(inventory);
    if (inventory->status == VERBS_OK) {
        verbs_netlink_add_interfaces(inventory);
        verbs_sysfs_add_interfaces(inventory);
    }
    return inventory;
}
