/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The device, its asynchronous events, protection domains and memory regions. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "standin.h"

#undef ibv_get_device_list
#undef ibv_query_port
#undef ibv_reg_mr

enum {
    PAGE = 4096
};

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
int objects;

static struct ibv_device the_device = {.name = "standin0"};
static struct region *regions;
static size_t locked_pages;
static int async_events[2], unacknowledged_async_events;

bool device_is(const char *kind)
{
    const char *chosen = getenv("STANDIN_RDMA");

    return chosen && strcmp(chosen, kind) == 0;
}

int mistake(int number, const char *what)
{
    fprintf(stderr, "stand-in: %s\n", what);
    return errno = number;
}

__attribute__((destructor)) static void check_at_exit(void)
{
    if (objects != 0 || unacknowledged_async_events != 0)
        mistake(EBUSY, "an object was not destroyed, or an event not acknowledged");
}

struct ibv_context *shared_context(void)
{
    static struct ibv_context context;

    if (!context.device && pipe2(async_events, O_CLOEXEC) == 0) {
        the_device.transport_type = device_is("iwarp") ? IBV_TRANSPORT_IWARP : IBV_TRANSPORT_IB;
        context = (struct ibv_context){.device = &the_device,
                                       .ops = {.poll_cq = poll_cq,
                                               .req_notify_cq = req_notify_cq,
                                               .post_recv = post_recv,
                                               .post_send = post_send},
                                       .async_fd = async_events[0]};
        /* Raise a stale event, which the caller must not take for the failure of a later connection. */
        raise_async_event(IBV_EVENT_PORT_ERR);
    }
    return &context;
}

struct ibv_device **ibv_get_device_list(int *num_devices)
{
    static struct ibv_device *list[2];

    list[0] = device_is("none") ? NULL : shared_context()->device;
    *num_devices = list[0] != NULL;
    return list;
}

void ibv_free_device_list(struct ibv_device **list)
{
    (void)list;
}

const char *ibv_get_device_name(struct ibv_device *device)
{
    return device->name;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    (void)device;
    objects++;
    return shared_context();
}

int ibv_close_device(struct ibv_context *context)
{
    (void)context;
    objects--;
    return 0;
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *device_attr)
{
    (void)context;
    *device_attr = (struct ibv_device_attr){.fw_ver = "0", .phys_port_cnt = 1};
    return 0;
}

int ibv_query_port(struct ibv_context *context, uint8_t port_num, struct _compat_ibv_port_attr *port_attr)
{
    struct ibv_port_attr *attr = (struct ibv_port_attr *)port_attr;

    (void)context;
    attr->state = IBV_PORT_ACTIVE;
    attr->link_layer = IBV_LINK_LAYER_ETHERNET;
    return port_num == 1 ? 0 : EINVAL;
}

void raise_async_event(enum ibv_event_type type)
{
    if (write(async_events[1], &type, sizeof type) != sizeof type)
        abort();
}

int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event)
{
    *event = (struct ibv_async_event){.element.port_num = 1};
    if (read(context->async_fd, &event->event_type, sizeof event->event_type) < 0)
        return -1;
    unacknowledged_async_events++;
    return 0;
}

void ibv_ack_async_event(struct ibv_async_event *event)
{
    (void)event;
    unacknowledged_async_events--;
}

/* A protection domain's `handle` counts the objects created in it. */
struct ibv_pd *ibv_alloc_pd(struct ibv_context *context)
{
    struct ibv_pd *pd = calloc(1, sizeof *pd);

    pd->context = context;
    objects++;
    return pd;
}

int ibv_dealloc_pd(struct ibv_pd *pd)
{
    if (pd->handle > 0)
        return mistake(EBUSY, "the protection domain has a region or a queue pair");
    objects--;
    free(pd);
    return 0;
}

static size_t pages_of(const void *address, size_t length)
{
    return ((uintptr_t)address % PAGE + length + PAGE - 1) / PAGE;
}

/* Like Soft-iWARP, the stand-in applies RLIMIT_MEMLOCK to root too. */
struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access)
{
    static uint32_t last_key = 0x4000;
    struct rlimit limit = {0};

    if (length == 0 || ((access & IBV_ACCESS_REMOTE_WRITE) && !(access & IBV_ACCESS_LOCAL_WRITE))) {
        mistake(EINVAL, "the region is empty, or allows remote writes without local ones");
        return NULL;
    }
    getrlimit(RLIMIT_MEMLOCK, &limit);
    if (locked_pages + pages_of(addr, length) > limit.rlim_cur / PAGE) {
        errno = limit.rlim_cur ? ENOMEM : EPERM;
        return NULL;
    }

    struct region *region = malloc(sizeof *region);
    pthread_mutex_lock(&lock);
    last_key += 2;
    *region = (struct region){
        {pd->context, pd, addr, length, .lkey = last_key, .rkey = last_key + 1}, access, regions};
    regions = region;
    locked_pages += pages_of(addr, length);
    pd->handle++;
    pthread_mutex_unlock(&lock);
    return &region->mr;
}

int ibv_dereg_mr(struct ibv_mr *mr)
{
    struct region **link = &regions;

    pthread_mutex_lock(&lock);
    while (&(*link)->mr != mr)
        link = &(*link)->next;
    *link = (*link)->next;
    locked_pages -= pages_of(mr->addr, mr->length);
    mr->pd->handle--;
    pthread_mutex_unlock(&lock);
    free(mr);
    return 0;
}

uint8_t *find_memory(uint32_t key, bool remote, uint64_t address, uint32_t length, int access)
{
    for (const struct region *region = regions; region; region = region->next) {
        uint64_t start = (uintptr_t)region->mr.addr;

        if ((remote ? region->mr.rkey : region->mr.lkey) == key && (region->access & access) == access &&
            address >= start && length <= region->mr.length && address - start <= region->mr.length - length)
            return (uint8_t *)region->mr.addr + (address - start);
    }
    return NULL;
}
