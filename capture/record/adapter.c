/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "adapter.h"

#include <net/if.h>
#include <string.h>

#include "cli.h"
#include "file/erf.h"
#include "poller.h"
#include "privilege.h"
#include "refusal.h"
#include "silence.h"
#include "verbs/sysfs.h"

struct adapter {
    struct source source;
    struct rdm1_port port;
    struct poller poller;
    struct silence silence;
    bool quiet;
    source_sink *sink;
    void *context;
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

/* Why the inventory lacks a port of a device that exists; NULL if it has no such port either. */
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
    /* Without a number it is port 1, as for tcpdump and ibdump. */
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

static bool on_packet(void *context, const struct pcapng_packet *packet)
{
    const struct adapter *adapter = context;
    struct pcapng_packet framed = *packet;
    uint8_t erf[ERF_HEADER_SIZE];

    if (adapter->source.link_type == LINKTYPE_ERF) {
        erf_infiniband_header(erf, packet->time, packet->data_size, packet->data_size + packet->left_out);
        framed.header = erf;
        framed.header_size = sizeof erf;
    }
    return adapter->sink(adapter->context, &framed);
}

/* Returns whether more packets wait. */
static bool hand_over(struct adapter *adapter, source_sink *sink, void *context)
{
    adapter->sink = sink;
    adapter->context = context;
    return backlog_take(adapter->poller.backlog, on_packet, adapter);
}

static int adapter_read(struct source *source, source_sink *sink, void *context, GError **error)
{
    struct adapter *adapter = (struct adapter *)source;
    struct poller *poller = &adapter->poller;

    if (poller->failed || verbs_handle_failure(source->handle)) {
        poller_stop(poller);
        verbs_sniffer_check(poller->sniffer, error);
        return -1;
    }
    if (!poller->mirrored && !adapter->quiet)
        silence_watch(&adapter->silence);
    return hand_over(adapter, sink, context);
}

static void adapter_drain(struct source *source, source_sink *sink, void *context, GError **error)
{
    struct adapter *adapter = (struct adapter *)source;

    silence_read(&adapter->silence);
    if (poller_finish(&adapter->poller, error) && !adapter->poller.mirrored)
        silence_check(&adapter->silence, error);
    while (hand_over(adapter, sink, context))
        continue;
}

static uint64_t adapter_settled(struct source *source)
{
    return backlog_settled(((struct adapter *)source)->poller.backlog);
}

static void adapter_catch_up(struct source *source)
{
    poller_catch_up(&((struct adapter *)source)->poller);
}

static void adapter_close(struct source *source)
{
    struct adapter *adapter = (struct adapter *)source;

    poller_close(&adapter->poller);
    verbs_handle_free(source->handle);
    g_free(adapter);
}

static bool start(struct adapter *adapter, const struct options *options, GError **error)
{
    struct source *source = &adapter->source;
    struct poller *poller = &adapter->poller;
    GError *failure = NULL;

    poller->sniffer =
        verbs_sniffer_open(source->handle, &adapter->port, options_ring_size(options), &failure);
    if (!poller->sniffer)
        return refuse_failure(&adapter->port, failure, error);
    silence_start(&adapter->silence, &adapter->port);

    const size_t reduced = verbs_sniffer_reduced_ring(poller->sniffer);
    if (reduced && !options->quiet)
        say("locked memory allows a buffer of only %zu KiB; `ulimit -l` raises the limit", reduced >> 10);

    const bool infiniband = verbs_sniffer_is_infiniband(&adapter->port);
    source->kind = infiniband ? "InfiniBand" : "Ethernet";
    source->link_type = infiniband ? LINKTYPE_ERF : LINKTYPE_ETHERNET;
    poller->snaplen = infiniband ? MIN(options_snaplen(options), ERF_MAX_PACKET) : options_snaplen(options);
    source->snaplen = poller->snaplen + (infiniband ? ERF_HEADER_SIZE : 0);
    if (!privilege_drop(error) ||
        (options->filter &&
         !filter_compile_for_port(&poller->filter, options->filter, &adapter->port, error)) ||
        !poller_open(poller, error))
        return false;
    source->fd = backlog_fd(poller->backlog);
    return true;
}

struct source *adapter_open(const struct options *options, const struct verbs_inventory *inventory,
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
    adapter->source = (struct source){.port = &adapter->port,
                                      .handle = verbs_handle_new(&adapter->port),
                                      .read = adapter_read,
                                      .drain = adapter_drain,
                                      .settled = adapter_settled,
                                      .catch_up = adapter_catch_up,
                                      .close = adapter_close};
    if (!start(adapter, options, error)) {
        adapter_close(&adapter->source);
        return NULL;
    }
    return &adapter->source;
}
