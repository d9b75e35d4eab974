/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Devices, their contexts and their asynchronous events. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "standin.h"

#undef ibv_query_port
#undef ibv_get_device_list

enum {
    LEGACY_PORT_ATTR_SIZE = 48,
};

static int unacknowledged_events;

void path_of(const struct ibv_device *device, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s/%s", getenv("STANDIN_VERBS"), device->name, name);
}

static bool load(const struct ibv_device *device, const char *name, void *bytes, size_t size)
{
    char path[PATH_MAX];

    path_of(device, name, path);

    FILE *file = fopen(path, "rb");
    if (!file)
        return false;

    const bool ok = !size || fread(bytes, 1, size, file) > 0;
    fclose(file);
    return ok;
}

bool has_flag(const struct ibv_device *device, const char *name)
{
    return load(device, name, NULL, 0);
}

int enter(const struct ibv_context *context, const char *call)
{
    char path[PATH_MAX], name[64];
    int number = 0;

    path_of(context->device, "calls", path);

    FILE *calls = fopen(path, "a");
    if (calls) {
        fprintf(calls, "%s\n", call);
        fclose(calls);
    }
    snprintf(name, sizeof name, "refuse_%s", call);
    load(context->device, name, &number, sizeof number);
    return errno = number;
}

int mistake(int number, const char *what)
{
    fprintf(stderr, "stand-in: %s\n", what);
    return errno = number;
}

bool capable(int capability)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};

    return syscall(SYS_capget, &header, sets) == 0 && sets[0].effective >> capability & 1;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

struct ibv_device **ibv_get_device_list(int *num_devices)
{
    const char *folder = getenv("STANDIN_VERBS");
    struct dirent **entries = NULL;

    *num_devices = folder ? scandir(folder, &entries, is_visible, alphasort) : -1;
    if (*num_devices < 0) {
        errno = ENOSYS;
        return NULL;
    }

    struct ibv_device **list = calloc((size_t)*num_devices + 1, sizeof(void *));
    for (int i = 0; i < *num_devices; i++) {
        list[i] = calloc(1, sizeof **list);
        snprintf(list[i]->name, sizeof list[i]->name, "%.63s", entries[i]->d_name);
        list[i]->transport_type = has_flag(list[i], "iwarp") ? IBV_TRANSPORT_IWARP : IBV_TRANSPORT_IB;
        free(entries[i]);
    }
    free(entries);
    return list;
}

void ibv_free_device_list(struct ibv_device **list)
{
    for (struct ibv_device **device = list; *device; device++)
        free(*device);
    free(list);
}

const char *ibv_get_device_name(struct ibv_device *device)
{
    return device->name;
}

static bool load_port(const struct ibv_context *context, uint8_t number, struct ibv_port_attr *attr,
                      size_t size)
{
    char name[16];

    snprintf(name, sizeof name, "port%u", number);
    return load(context->device, name, attr, size);
}

bool read_port(const struct ibv_context *context, uint8_t number, struct ibv_port_attr *attr)
{
    return load_port(context, number, attr, sizeof *attr);
}

static int query_port(struct ibv_context *context, uint8_t number, struct ibv_port_attr *attr, size_t size)
{
    if (enter(context, "query_port"))
        return errno;
    return load_port(context, number, attr, size) ? 0 : EIO;
}

int ibv_query_port(struct ibv_context *context, uint8_t port_num, struct _compat_ibv_port_attr *port_attr)
{
    return query_port(context, port_num, (struct ibv_port_attr *)port_attr, LEGACY_PORT_ATTR_SIZE);
}

bool read_device(const struct ibv_context *context, struct ibv_device_attr *attr)
{
    return load(context->device, "device", attr, sizeof *attr);
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *device_attr)
{
    if (enter(context, "query_device"))
        return errno;
    return read_device(context, device_attr) ? 0 : EIO;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    char path[PATH_MAX];

    if (enter(&(struct ibv_context){.device = device}, "open_device"))
        return NULL;

    struct opened *opened = calloc(1, sizeof *opened);
    struct ibv_context *context = &opened->extended.context;
    opened->device = *device;
    opened->extended.sz = sizeof opened->extended;
    opened->extended.query_port = query_port;
    opened->extended.ibv_create_flow = create_flow;
    opened->extended.ibv_destroy_flow = destroy_flow;
    context->device = &opened->device;
    context->ops =
        (struct ibv_context_ops){.poll_cq = poll_cq, .req_notify_cq = req_notify_cq, .post_recv = post_recv};
    context->num_comp_vectors = 1;
    path_of(device, "events", path);
    context->async_fd = open(path, O_RDWR | O_CLOEXEC);
    if (!has_flag(device, "legacy"))
        context->abi_compat = __VERBS_ABI_IS_EXTENDED;
    return context;
}

static struct opened *opened_of(struct ibv_context *context)
{
    return (struct opened *)context->device;
}

void count_object(struct ibv_context *context, int change)
{
    opened_of(context)->objects += change;
}

int ibv_close_device(struct ibv_context *context)
{
    enter(context, "close_device");
    if (opened_of(context)->objects)
        return mistake(EBUSY, "closed a device that has a protection domain or a channel");
    if (unacknowledged_events)
        return mistake(EDEADLK, "an asynchronous event was not acknowledged");
    close(context->async_fd);
    free(opened_of(context));
    return 0;
}

int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event)
{
    int type = 0;

    if (enter(context, "get_async_event") || read(context->async_fd, &type, sizeof type) != sizeof type)
        return -1;
    *event = (struct ibv_async_event){.event_type = (enum ibv_event_type)type, .element.port_num = 1};
    unacknowledged_events++;
    return 0;
}

void ibv_ack_async_event(struct ibv_async_event *event)
{
    (void)event;
    unacknowledged_events--;
}
