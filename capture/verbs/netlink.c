/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "netlink.h"

#include <libmnl/libmnl.h>
#include <rdma/rdma_netlink.h>
#include <sys/socket.h>

enum {
    BUFFER_SIZE = 32768,
};

struct query {
    struct verbs_inventory *inventory;
    GArray *indexes; /* the kernel's device indexes */
};

/* Returns the attribute, or NULL if the message has no valid attribute of that name and type. */
static const struct nlattr *find(const struct nlmsghdr *message, uint16_t name, enum mnl_attr_data_type type)
{
    const char *end = mnl_nlmsg_get_payload_tail(message);

    for (const struct nlattr *attribute = mnl_nlmsg_get_payload(message);
         mnl_attr_ok(attribute, (int)(end - (const char *)attribute)); attribute = mnl_attr_next(attribute))
        if (mnl_attr_get_type(attribute) == name && mnl_attr_validate(attribute, type) == 0)
            return attribute;
    return NULL;
}

static int on_device(const struct nlmsghdr *message, void *data)
{
    const struct query *query = data;
    const struct nlattr *index = find(message, RDMA_NLDEV_ATTR_DEV_INDEX, MNL_TYPE_U32);

    if (index)
        g_array_append_vals(query->indexes, mnl_attr_get_payload(index), 1);
    return MNL_CB_OK;
}

static int on_port(const struct nlmsghdr *message, void *data)
{
    const struct query *query = data;
    const struct nlattr *device = find(message, RDMA_NLDEV_ATTR_DEV_NAME, MNL_TYPE_NUL_STRING);
    const struct nlattr *number = find(message, RDMA_NLDEV_ATTR_PORT_INDEX, MNL_TYPE_U32);
    const struct nlattr *interface = find(message, RDMA_NLDEV_ATTR_NDEV_NAME, MNL_TYPE_NUL_STRING);
    g_autoptr(GPtrArray) ports = verbs_ports_behind(query->inventory, NULL);

    for (guint i = 0; device && number && interface && i < ports->len; i++) {
        struct verbs_port *port = ports->pdata[i];

        if (g_str_equal(port->values.device, mnl_attr_get_str(device)) &&
            port->values.number == mnl_attr_get_u32(number))
            verbs_add_interface(port, mnl_attr_get_str(interface));
    }
    return MNL_CB_OK;
}

static void dump(struct mnl_socket *kernel, uint16_t command, const uint32_t *device, mnl_cb_t callback,
                 struct query *query)
{
    g_autofree void *buffer = g_malloc0(BUFFER_SIZE);
    struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);

    request->nlmsg_type = (uint16_t)RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
    request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
    if (device)
        mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, *device);

    ssize_t size = mnl_socket_sendto(kernel, request, request->nlmsg_len);
    /*
     * The kernel queues each part of the dump before the call that requests it returns, so there is no need
     * to wait.
     */
    while (size > 0 && (size = mnl_socket_recvfrom(kernel, buffer, BUFFER_SIZE)) > 0)
        size = mnl_cb_run(buffer, (size_t)size, 0, 0, callback, query);
}

void verbs_netlink_add_interfaces(struct verbs_inventory *inventory)
{
    struct mnl_socket *kernel = mnl_socket_open2(NETLINK_RDMA, SOCK_CLOEXEC | SOCK_NONBLOCK);
    g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct query query = {inventory, indexes};

    if (!kernel)
        return;
    dump(kernel, RDMA_NLDEV_CMD_GET, NULL, on_device, &query);
    for (guint i = 0; i < indexes->len; i++)
        dump(kernel, RDMA_NLDEV_CMD_PORT_GET, &g_array_index(indexes, uint32_t, i), on_port, &query);
    mnl_socket_close(kernel);
}
