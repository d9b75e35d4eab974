/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "recording.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <string.h>

#include "cli/messages.h"
#include "cli/signals.h"
#include "headers.h"
#include "link/endpoint/deadline.h"
#include "record/trace.h"

#define NOTICE "Packet headers are reconstructed by rdm1link; only addresses, payloads and times are real"

enum {
    FLUSH_MS = 200
};

struct recording {
    GMutex lock;
    GCond wake;
    GThread *flusher;
    struct verbs_inventory *inventory;
    struct trace *trace;
    GPtrArray *interfaces; /* the interfaces' names, by id */
    int64_t epoch;         /* the offset from the monotonic clock to the time of day */
    int64_t latest;
    bool closing, failed;
};

static void note_failure(struct recording *r, const GError *error)
{
    if (error && !r->failed) {
        say("the recording is incomplete: %s", error->message);
        r->failed = true;
        signals_ask_stop();
    }
}

static void flush(struct recording *r)
{
    g_autoptr(GError) error = NULL;

    pcapng_writer_flush(r->trace->writer, &error);
    note_failure(r, error);
}

static void *keep_flushing(void *data)
{
    struct recording *r = data;

    g_mutex_lock(&r->lock);
    while (!r->closing) {
        g_cond_wait_until(&r->wake, &r->lock, g_get_monotonic_time() + FLUSH_MS * G_TIME_SPAN_MILLISECOND);
        flush(r);
    }
    g_mutex_unlock(&r->lock);
    return NULL;
}

static uint32_t describe(struct recording *r, const char *name)
{
    g_ptr_array_add(r->interfaces, g_strdup(name));
    return trace_describe(r->trace, name, LINKTYPE_RAW, NOTICE);
}

bool recording_open(struct recording **recording, const char *path, bool force)
{
    if (!path)
        return true;

    g_autoptr(GError) error = NULL;
    struct verbs_inventory *inventory = verbs_inventory_take();
    struct trace *trace = trace_open(path, force, "rdm1link", inventory, &error);
    if (!trace) {
        say("%s", error->message);
        verbs_inventory_free(inventory);
        return false;
    }

    struct recording *r = *recording = g_new0(struct recording, 1);
    g_mutex_init(&r->lock);
    g_cond_init(&r->wake);
    r->inventory = inventory;
    r->trace = trace;
    r->interfaces = g_ptr_array_new_with_free_func(g_free);
    r->epoch = g_get_real_time() * 1000 - clock_now();
    flush(r);
    r->flusher = g_thread_new("flush", keep_flushing, r);
    return !signals_stop_asked();
}

bool recording_close(struct recording *r)
{
    g_autoptr(GError) error = NULL;

    g_mutex_lock(&r->lock);
    r->closing = true;
    g_cond_signal(&r->wake);
    g_mutex_unlock(&r->lock);
    g_thread_join(r->flusher);
    if (r->interfaces->len == 0)
        describe(r, "any"); /* libpcap refuses a file without an interface */
    trace_close(r->trace, &error);
    note_failure(r, error);

    bool whole = !r->failed;
    verbs_inventory_free(r->inventory);
    g_ptr_array_unref(r->interfaces);
    g_cond_clear(&r->wake);
    g_mutex_clear(&r->lock);
    g_free(r);
    return whole;
}

void recording_put(struct recording *r, uint32_t interface, const struct rdm1_captured *packet)
{
    struct rdm1_captured dated = *packet;

    g_mutex_lock(&r->lock);
    r->latest = MAX(r->latest, packet->ns);
    dated.ns = r->epoch + r->latest;
    pcapng_write_captured(r->trace->writer, interface, &dated);
    g_mutex_unlock(&r->lock);
}

void recording_flush(struct recording *r)
{
    g_mutex_lock(&r->lock);
    flush(r);
    g_mutex_unlock(&r->lock);
}

static bool has_address(const struct ifaddrs *entry, const union link_address *local)
{
    const union link_address *own = (const union link_address *)entry->ifa_addr;

    if (!entry->ifa_addr || entry->ifa_addr->sa_family != local->any.sa_family)
        return false;
    if (local->any.sa_family == AF_INET6)
        return IN6_ARE_ADDR_EQUAL(&own->v6.sin6_addr, &local->v6.sin6_addr);
    return own->v4.sin_addr.s_addr == local->v4.sin_addr.s_addr ||
           ((entry->ifa_flags & IFF_LOOPBACK) && ntohl(local->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET);
}

/*
 * Returns the name of the network interface that has this address. The name identifies the flow's RDMA port.
 */
static char *interface_of(const union link_address *local)
{
    struct ifaddrs *all = NULL;
    const struct ifaddrs *entry = getifaddrs(&all) == 0 ? all : NULL;

    while (entry && !has_address(entry, local))
        entry = entry->ifa_next;

    /* "eth0:1" is a second address of eth0. */
    char *name = entry ? g_strndup(entry->ifa_name, strcspn(entry->ifa_name, ":")) : g_strdup("any");
    if (all)
        freeifaddrs(all);
    return name;
}

uint32_t recording_interface(struct recording *r, const struct link *link)
{
    union link_address local = headers_unmap(&link->local);
    g_autofree char *name = interface_of(&local);
    guint interface = 0;

    g_mutex_lock(&r->lock);
    if (!g_ptr_array_find_with_equal_func(r->interfaces, name, g_str_equal, &interface))
        interface = describe(r, name);
    g_mutex_unlock(&r->lock);
    return interface;
}
