/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "adapter.h"

#include <net/if.h>
#include <string.h>

#include "cli/messages.h"
#include "file/erf.h"
#include "poller.h"
#include "privilege.h"
#include "refusal.h"
#include "silence.h"
#include "verbs/sysfs.h"

struct adapter {
    struct live live;
    struct rdm1_port port;
    struct poller poller;
    struct silence silence;
    bool quiet;
};

static char *device_of(const char *name)
{
    return g_strndup(name, strcspn(name, ":"));
}

static bool is_usable(const char *device, const struct verbs_inventory *inventory)
{
    for (guint i = 0; i < inventory->devices->len; i++)
        if (g_str_equal(((struct verbs_device *)inventory->devices->pdata[i])->values.device, device))
            return true;
    return false;
}

bool adapter_is_named(const char *name, const struct verbs_inventory *inventory)
{
    g_autofree char *device = device_of(name);

    /* udev can give a device and its IPoIB interface the same name. Only the device has a port number. */
    if (g_str_equal(name, device) && if_nametoindex(name))
        return false;
    return is_usable(device, inventory) || g_hash_table_contains(inventory->left_out, device) ||
           verbs_sysfs_has_device(device);
}

/* Returns why the inventory skipped this port or its device, or NULL if the device has no such port. */
static const char *why_left_out(const char *name, const struct verbs_inventory *inventory)
{
    g_autofree char *device = device_of(name);
    const char *why = g_hash_table_lookup(inventory->left_out, name);

    if (why || is_usable(device, inventory))
        return why;
    why = g_hash_table_lookup(inventory->left_out, device);
    return why || !inventory->problems->len ? why : inventory->problems->pdata[0];
}

static const struct verbs_port *find_port(const struct options *options,
                                          const struct verbs_inventory *inventory, GError **error)
{
    /* A name without a number means port 1, as for tcpdump and ibdump. */
    g_autofree char *name =
        g_strconcat(options->interface, strchr(options->interface, ':') ? "" : ":1", NULL);
    const char *why = why_left_out(name, inventory);

    if (why) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_NODEV, why);
        return NULL;
    }

    const struct verbs_port *port = verbs_port_named(inventory, name, NULL, error);
    if (port && options->device && !g_str_equal(options->device, name) &&
        !g_str_equal(options->device, port->values.device)) {
        usage_error(error, "-i names the RDMA port %s, and --device another; leave --device out", name);
        return NULL;
    }
    return port;
}

static bool take(struct adapter *adapter)
{
    struct rdm1_captured *packet = &adapter->live.source.packet;

    if (!backlog_take(adapter->poller.backlog, packet))
        return false;
    if (adapter->live.link_type == LINKTYPE_ERF) {
        G_STATIC_ASSERT((int)ERF_HEADER_SIZE <= (int)BACKLOG_HEADROOM);
        const struct rdm1_span bytes = packet->bytes;
        uint8_t *header = (uint8_t *)bytes.bytes - ERF_HEADER_SIZE;

        erf_infiniband_header(header, (uint64_t)packet->ns, bytes.captured, bytes.length);
        packet->bytes =
            (struct rdm1_span){header, bytes.captured + ERF_HEADER_SIZE, bytes.length + ERF_HEADER_SIZE};
    }
    return true;
}

static enum source_item adapter_receive(struct live *live, GError **error)
{
    struct adapter *adapter = (struct adapter *)live;
    struct poller *poller = &adapter->poller;

    if (poller->failed || verbs_handle_failure(live->handle)) {
        poller_stop(poller);
        verbs_sniffer_check(poller->sniffer, error);
        return SOURCE_END;
    }
    if (!poller->mirrored && !adapter->quiet)
        silence_watch(&adapter->silence);
    return take(adapter) ? SOURCE_PACKET : SOURCE_IDLE;
}

static enum source_item adapter_drain(struct live *live, GError **error G_GNUC_UNUSED)
{
    /*
     * backlog_take may return false once between two chunks, so only a second false means that the backlog is
     * empty.
     */
    for (int attempt = 0; attempt < 2; attempt++)
        if (take((struct adapter *)live))
            return SOURCE_PACKET;
    return SOURCE_END;
}

static void adapter_stop(struct live *live, GError **error)
{
    struct adapter *adapter = (struct adapter *)live;

    silence_read(&adapter->silence);
    if (poller_finish(&adapter->poller, error) && !adapter->poller.mirrored)
        silence_check(&adapter->silence, error);
    live->receive = adapter_drain;
}

static uint64_t adapter_settled(struct live *live)
{
    return backlog_settled(((struct adapter *)live)->poller.backlog);
}

static void adapter_catch_up(struct live *live)
{
    poller_catch_up(&((struct adapter *)live)->poller);
}

static void adapter_close(struct live *live)
{
    struct adapter *adapter = (struct adapter *)live;

    poller_close(&adapter->poller);
    verbs_handle_free(live->handle);
    g_free(adapter);
}

static bool start(struct adapter *adapter, const struct options *options, GError **error)
{
    struct live *live = &adapter->live;
    struct poller *poller = &adapter->poller;
    GError *failure = NULL;

    poller->sniffer = verbs_sniffer_open(live->handle, &adapter->port, options_ring_size(options), &failure);
    if (!poller->sniffer)
        return refuse_failure(&adapter->port, failure, error);
    silence_start(&adapter->silence, &adapter->port);

    const size_t reduced = verbs_sniffer_reduced_ring(poller->sniffer);
    if (reduced && !options->quiet)
        say("locked memory allows a buffer of only %zu KiB; `ulimit -l` raises the limit", reduced >> 10);

    const bool infiniband = verbs_sniffer_is_infiniband(&adapter->port);
    live->kind = infiniband ? "InfiniBand" : "Ethernet";
    live->link_type = infiniband ? LINKTYPE_ERF : LINKTYPE_ETHERNET;
    poller->snaplen = infiniband ? MIN(options_snaplen(options), ERF_MAX_PACKET) : options_snaplen(options);
    live->snaplen = poller->snaplen + (infiniband ? ERF_HEADER_SIZE : 0);
    if (!privilege_drop(error) ||
        (options->filter &&
         !filter_compile_for_port(&poller->filter, options->filter, &adapter->port, error)) ||
        !poller_open(poller, error))
        return false;
    live->fd = backlog_fd(poller->backlog);
    live_begin(live);
    return true;
}

struct live *adapter_open(const struct options *options, const struct verbs_inventory *inventory,
                          GError **error)
{
    const struct verbs_port *port = find_port(options, inventory, error);

    if (!port)
        return NULL;
    if (verbs_is_software(&port->values)) {
        refuse_software(&port->values, error);
        return NULL;
    }

    struct adapter *adapter = g_new0(struct adapter, 1);
    adapter->port = port->values;
    adapter->poller.wake = -1;
    adapter->quiet = options->quiet;
    adapter->live = (struct live){.port = &adapter->port,
                                  .handle = verbs_handle_new(&adapter->port),
                                  .receive = adapter_receive,
                                  .stop = adapter_stop,
                                  .settled = adapter_settled,
                                  .catch_up = adapter_catch_up,
                                  .close = adapter_close};
    if (!start(adapter, options, error)) {
        adapter_close(&adapter->live);
        return NULL;
    }
    return &adapter->live;
}
