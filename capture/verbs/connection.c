/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a connection needs of this host, its lifetime, and the memory that it registers for the peer. */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <sys/resource.h>

#include "connection_state.h"
#include "inventory.h"

enum {
    /* A peer that is alive answers a disconnect well within this time. */
    DISCONNECT_MS = 250
};

static char *lacks_device(void)
{
    struct verbs_inventory *inventory = verbs_inventory_take();
    GString *text = inventory->status == VERBS_OK ? NULL : g_string_new(NULL);

    for (guint i = 0; text && i < inventory->problems->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; " : "", (const char *)inventory->problems->pdata[i]);
    verbs_inventory_free(inventory);
    return text ? g_string_free(text, FALSE) : NULL;
}

char *verbs_connection_lacks(void)
{
    struct verbs_library verbs;
    struct verbs_cm_library cm;

    if (!verbs_library_load(&verbs))
        return g_strdup_printf("no verbs library (install libibverbs1; on RHEL, libibverbs): %s", dlerror());
    if (verbs.missing || !verbs.get_async_event || !verbs.ack_async_event || !verbs.wc_status_str)
        return g_strdup("this libibverbs cannot make connections; install rdma-core's libibverbs");
    if (!verbs_cm_library_load(&cm))
        return g_strdup_printf(
            "no RDMA connection manager library (install librdmacm1; on RHEL, librdmacm): %s", dlerror());

    char *no_device = lacks_device();
    if (no_device)
        return no_device;

    struct rdma_event_channel *channel = cm.create_event_channel();
    if (!channel)
        return g_strdup_printf(
            "cannot open the RDMA connection manager, /dev/infiniband/rdma_cm (the module is "
            "rdma_ucm; in a container, pass the file in): %s",
            g_strerror(errno));
    cm.destroy_event_channel(channel);
    return NULL;
}

enum verbs_result verbs_fail(struct verbs_connection *c, enum verbs_result result, const char *name, int code)
{
    c->failure = (struct verbs_failure){result, name, code};
    return result;
}

enum verbs_result verbs_fail_to_lock(struct verbs_connection *c, const char *call, int number)
{
    struct rlimit limit;
    /* The kernel gives EPERM when the limit is 0, and ENOMEM when a higher one is reached. */
    bool limited = (number == ENOMEM || number == EPERM) && getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
                   limit.rlim_cur != RLIM_INFINITY;

    return verbs_fail(c, limited ? VERBS_LOCKED_MEMORY_LIMIT : VERBS_CALL_FAILED, call, number);
}

enum verbs_result verbs_await(struct verbs_connection *c, const int *fds, size_t count, int64_t deadline)
{
    struct pollfd all[4] = {{c->request.cancel_fd, POLLIN, 0}};

    for (size_t i = 0; i < count; i++)
        all[i + 1] = (struct pollfd){fds[i], POLLIN, 0};
    for (;;) {
        int64_t left = deadline - g_get_monotonic_time();

        if (left <= 0)
            return verbs_fail(c, VERBS_TIMED_OUT, NULL, 0);

        int ready = ppoll(all, count + 1,
                          &(struct timespec){left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * 1000}, NULL);
        if (ready > 0)
            return all[0].revents ? verbs_fail(c, VERBS_CANCELLED, NULL, 0) : VERBS_DONE;
        if (ready < 0 && errno != EINTR)
            return verbs_fail(c, VERBS_CALL_FAILED, "poll", errno);
    }
}

struct verbs_connection *verbs_connection_open(const struct verbs_request *request, int64_t deadline,
                                               enum verbs_result *result)
{
    struct verbs_connection *c = g_new0(struct verbs_connection, 1);

    c->request = *request;
    c->regions = g_ptr_array_new();
    if (verbs_library_load(&c->verbs) && !c->verbs.missing && verbs_cm_library_load(&c->cm))
        *result = verbs_connect(c, deadline);
    else
        *result = verbs_fail(c, VERBS_CALL_FAILED, "dlopen", ELIBACC);
    return c;
}

/* Waits for the peer's answer, so that the next connection opens only after this one has closed. */
static void disconnect(struct verbs_connection *c)
{
    int64_t deadline = g_get_monotonic_time() + DISCONNECT_MS * G_TIME_SPAN_MILLISECOND;

    if (c->cm.disconnect(c->id) != 0)
        return;
    while (!c->disconnected && verbs_await(c, &c->channel->fd, 1, deadline) == VERBS_DONE)
        verbs_take_cm_events(c);
}

void verbs_connection_close(struct verbs_connection *c)
{
    if (c->established)
        disconnect(c);
    verbs_queues_destroy(c);
    if (c->id)
        c->cm.destroy_id(c->id);
    if (c->channel)
        c->cm.destroy_event_channel(c->channel);
    g_ptr_array_unref(c->regions);
    g_free(c);
}

const struct verbs_terms *verbs_connection_terms(const struct verbs_connection *c)
{
    return &c->terms;
}

struct verbs_failure verbs_connection_failure(const struct verbs_connection *c)
{
    return c->failure;
}

enum verbs_result verbs_connection_register(struct verbs_connection *c, void *memory, size_t size,
                                            bool writable, uint32_t *rkey)
{
    /* Verbs allows remote writes only to memory that the local device may write too. */
    int access = writable ? IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE : IBV_ACCESS_REMOTE_READ;
    struct ibv_mr *region = c->verbs.reg_mr(c->pd, memory, size, access);

    if (!region)
        return verbs_fail_to_lock(c, "ibv_reg_mr", errno);
    g_ptr_array_add(c->regions, region);
    *rkey = region->rkey;
    return VERBS_DONE;
}

void verbs_connection_deregister(struct verbs_connection *c, uint32_t rkey)
{
    for (guint i = 0; i < c->regions->len; i++) {
        if (((struct ibv_mr *)c->regions->pdata[i])->rkey == rkey) {
            c->verbs.dereg_mr(g_ptr_array_remove_index_fast(c->regions, i));
            return;
        }
    }
}
