/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "adapter.h"

#include <net/if.h>
#include <string.h>

#include "cli.h"
#include "file/erf.h"
#include "filter.h"
#include "privilege.h"
#include "refusal.h"
#include "silence.h"
#include "verbs/sniffer.h"
#include "verbs/sysfs.h"

struct adapter {
    struct source source;
    struct rdm1_port port;
    struct verbs_sniffer *sniffer;
    struct bpf_program filter;
    uint32_t snaplen; /* without the ERF header */
    struct silence silence;
    bool mirrored; /* any packet, before the filter */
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
        wrong_call(error, "-i names the RDMA port %s, and --device another; leave --device out", name);
        return NULL;
    }
    return port;
}

static bool on_packet(void *context, const uint8_t *bytes, uint32_t length)
{
    struct adapter *adapter = context;

    adapter->mirrored = true;
    if (adapter->filter.bf_insns && !filter_accepts(&adapter->filter, bytes, length))
        return true;

    const uint32_t kept = MIN(length, adapter->snaplen);
    struct pcapng_packet packet = {
        .time = source_now(), .data = bytes, .data_size = kept, .left_out = length - kept};
    uint8_t erf[ERF_HEADER_SIZE];
    if (adapter->source.link_type == LINKTYPE_ERF) {
        erf_infiniband_header(erf, packet.time, kept, length);
        packet.header = erf;
        packet.header_size = sizeof erf;
    }
    return adapter->sink(adapter->context, &packet);
}

static struct adapter *aim(struct source *source, source_sink *sink, void *context)
{
    struct adapter *adapter = (struct adapter *)source;

    adapter->sink = sink;
    adapter->context = context;
    return adapter;
}

static int adapter_read(struct source *source, source_sink *sink, void *context, GError **error)
{
    struct adapter *adapter = aim(source, sink, context);

    const int count = verbs_sniffer_read(adapter->sniffer, on_packet, adapter, error);

    if (!adapter->mirrored && !adapter->quiet)
        silence_watch(&adapter->silence);
    return count;
}

static void adapter_drain(struct source *source, source_sink *sink, void *context, GError **error)
{
    struct adapter *adapter = aim(source, sink, context);

    silence_read(&adapter->silence);
    if (verbs_sniffer_drain(adapter->sniffer, on_packet, adapter, error) && !adapter->mirrored)
        silence_check(&adapter->silence, error);
}

/* A packet gets its time as it is read. */
static uint64_t adapter_settled(struct source *source G_GNUC_UNUSED)
{
    return source_now();
}

static void adapter_close(struct source *source)
{
    struct adapter *adapter = (struct adapter *)source;

    verbs_sniffer_close(adapter->sniffer);
    verbs_handle_free(source->handle);
    pcap_freecode(&adapter->filter);
    g_free(adapter);
}

static bool start(struct adapter *adapter, const struct options *options, GError **error)
{
    struct source *source = &adapter->source;
    GError *failure = NULL;

    adapter->sniffer =
        verbs_sniffer_open(source->handle, &adapter->port, options_ring_size(options), &failure);
    if (!adapter->sniffer)
        return refuse_failure(&adapter->port, failure, error);
    silence_start(&adapter->silence, &adapter->port);
    adapter->quiet = options->quiet;

    const bool infiniband = verbs_sniffer_is_infiniband(&adapter->port);
    source->fd = verbs_sniffer_fd(adapter->sniffer);
    source->kind = infiniband ? "InfiniBand" : "Ethernet";
    source->link_type = infiniband ? LINKTYPE_ERF : LINKTYPE_ETHERNET;
    adapter->snaplen = infiniband ? MIN(options_snaplen(options), ERF_MAX_PACKET) : options_snaplen(options);
    source->snaplen = adapter->snaplen + (infiniband ? ERF_HEADER_SIZE : 0);
    return privilege_drop(error) &&
           (!options->filter ||
            filter_compile_for_port(&adapter->filter, options->filter, &adapter->port, error));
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
    adapter->source = (struct source){.port = &adapter->port,
                                      .handle = verbs_handle_new(&adapter->port),
                                      .read = adapter_read,
                                      .drain = adapter_drain,
                                      .settled = adapter_settled,
                                      .close = adapter_close};
    if (!start(adapter, options, error)) {
        adapter_close(&adapter->source);
        return NULL;
    }

    const size_t reduced = verbs_sniffer_reduced_ring(adapter->sniffer);
    if (reduced && !options->quiet)
        say("locked memory allows a buffer of only %zu KiB; `ulimit -l` raises the limit", reduced >> 10);
    return &adapter->source;
}
