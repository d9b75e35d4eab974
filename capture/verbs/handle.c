/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "handle.h"

#include <errno.h>
#include <glib-unix.h>

#include "inventory.h"
#include "library.h"

#define GONE "the adapter was reset or removed"

struct verbs_handle {
    struct verbs_library library;
    struct ibv_context *context;
    char device[RDM1_PORT_STRING_SIZE];
    int events; /* the context's async_fd, or -1 */
    bool loaded, held;
    /*
     * A software device is never kept open, and so gives no events: `rdma link delete` blocks while it is
     * open.
     */
    bool software;
    const char *failure;
};

/* Opens the device unless it is open already. Sets errno on failure. */
static bool open_device(struct verbs_handle *handle)
{
    const struct verbs_library *library = &handle->library;
    int count = 0;

    if (handle->context)
        return true;
    errno = ELIBACC;

    struct ibv_device **list = handle->loaded ? library->get_device_list(&count) : NULL;
    if (!list)
        return false;

    int number = ENODEV;
    for (int i = 0; i < count && !handle->context; i++) {
        if (g_str_equal(library->get_device_name(list[i]), handle->device)) {
            handle->context = library->open_device(list[i]);
            number = errno;
        }
    }
    library->free_device_list(list);
    if (handle->context && library->get_async_event && library->ack_async_event &&
        g_unix_set_fd_nonblocking(handle->context->async_fd, TRUE, NULL))
        handle->events = handle->context->async_fd;
    errno = number;
    return handle->context != NULL;
}

static void close_unless_held(struct verbs_handle *handle)
{
    if (handle->held || !handle->context)
        return;
    handle->library.close_device(g_steal_pointer(&handle->context));
    handle->events = -1;
    handle->failure = NULL;
}

struct verbs_handle *verbs_handle_new(const struct rdm1_port *port)
{
    struct verbs_handle *handle = g_new0(struct verbs_handle, 1);

    g_strlcpy(handle->device, port->device, sizeof handle->device);
    handle->events = -1;
    handle->software = verbs_is_software(port);
    handle->loaded = verbs_library_load(&handle->library);
    if (!handle->software)
        open_device(handle);
    return handle;
}

void verbs_handle_free(struct verbs_handle *handle)
{
    if (handle && handle->context)
        handle->library.close_device(handle->context);
    g_free(handle);
}

void verbs_handle_refresh(struct verbs_handle *handle, struct rdm1_port *port)
{
    const bool answered =
        open_device(handle) && verbs_query_port(&handle->library, handle->context, port) == 0;

    if (!answered)
        port->present &= VERBS_FIELDS_BEFORE(RDM1_PORT_STATE) | 1U << RDM1_PORT_NETDEV;
    if (!answered || handle->software)
        close_unless_held(handle);
}

int verbs_handle_fd(const struct verbs_handle *handle)
{
    return handle->events;
}

static const char *failure_of(enum ibv_event_type type)
{
    switch (type) {
    case IBV_EVENT_DEVICE_FATAL:
        return GONE;
    case IBV_EVENT_CQ_ERR:
        return "the adapter reports an error of the completion queue";
    case IBV_EVENT_QP_FATAL:
    case IBV_EVENT_QP_REQ_ERR:
    case IBV_EVENT_QP_ACCESS_ERR:
        return "the adapter reports an error of the queue pair";
    default:
        return NULL;
    }
}

bool verbs_handle_take_events(struct verbs_handle *handle)
{
    bool any = false;

    while (handle->events >= 0) {
        struct ibv_async_event event;

        if (handle->library.get_async_event(handle->context, &event) == 0) {
            handle->failure = failure_of(event.event_type);
            handle->library.ack_async_event(&event);
        } else if (errno == EAGAIN || errno == EINTR) {
            break;
        } else {
            handle->failure = GONE;
        }
        any = true;
        /* The descriptor of a removed device polls as an error for ever, so stop polling it. */
        if (handle->failure) {
            handle->events = -1;
            close_unless_held(handle);
        }
    }
    return any;
}

struct ibv_context *verbs_handle_hold(struct verbs_handle *handle)
{
    handle->held = open_device(handle);
    return handle->context;
}

const struct verbs_library *verbs_handle_library(const struct verbs_handle *handle)
{
    return &handle->library;
}

const char *verbs_handle_failure(const struct verbs_handle *handle)
{
    return handle->failure;
}
