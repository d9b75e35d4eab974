/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "library.h"

#include <dlfcn.h>
#include <errno.h>

#define RESOLVE(name) (library->name = (__typeof__(library->name))dlsym(module, "ibv_" #name))
#define RESOLVE_CM(name) (library->name = (__typeof__(library->name))dlsym(module, "rdma_" #name))
#define RESOLVE_OR_NOTE(name) (RESOLVE(name) || (library->missing = "ibv_" #name, false))

static void resolve_optional(struct verbs_library *library, void *module)
{
    RESOLVE(get_async_event);
    RESOLVE(ack_async_event);
    RESOLVE(wc_status_str);
    (void)(RESOLVE_OR_NOTE(alloc_pd) && RESOLVE_OR_NOTE(dealloc_pd) && RESOLVE_OR_NOTE(reg_mr) &&
           RESOLVE_OR_NOTE(dereg_mr) && RESOLVE_OR_NOTE(create_comp_channel) &&
           RESOLVE_OR_NOTE(destroy_comp_channel) && RESOLVE_OR_NOTE(create_cq) &&
           RESOLVE_OR_NOTE(destroy_cq) && RESOLVE_OR_NOTE(get_cq_event) && RESOLVE_OR_NOTE(ack_cq_events) &&
           RESOLVE_OR_NOTE(create_qp) && RESOLVE_OR_NOTE(modify_qp) && RESOLVE_OR_NOTE(destroy_qp));
}

bool verbs_library_load(struct verbs_library *library)
{
    /* The library is never unloaded, because the providers that it loads point back into it. */
    void *module = dlopen("libibverbs.so.1", RTLD_NOW | RTLD_LOCAL);

    *library = (struct verbs_library){0};
    if (!module)
        return false;
    resolve_optional(library, module);
    return RESOLVE(get_device_list) && RESOLVE(free_device_list) && RESOLVE(get_device_name) &&
           RESOLVE(open_device) && RESOLVE(close_device) && RESOLVE(query_device) && RESOLVE(query_port);
}

bool verbs_cm_library_load(struct verbs_cm_library *library)
{
    /* The library is never unloaded, because it keeps the devices open from one connection to the next. */
    void *module = dlopen("librdmacm.so.1", RTLD_NOW | RTLD_LOCAL);

    *library = (struct verbs_cm_library){0};
    return module && RESOLVE_CM(create_event_channel) && RESOLVE_CM(destroy_event_channel) &&
           RESOLVE_CM(get_cm_event) && RESOLVE_CM(ack_cm_event) && RESOLVE_CM(create_id) &&
           RESOLVE_CM(destroy_id) && RESOLVE_CM(resolve_addr) && RESOLVE_CM(resolve_route) &&
           RESOLVE_CM(create_qp) && RESOLVE_CM(destroy_qp) && RESOLVE_CM(connect) && RESOLVE_CM(disconnect);
}

int verbs_errno(int result)
{
    if (result > 0)
        return result;
    return errno ? errno : EIO;
}

/*
 * libibverbs fills as many bytes as it is given, so the XDR link speed is read even if verbs.h predates
 * active_speed_ex.
 */
struct port_reply {
    struct ibv_port_attr attr;
#if HAVE_ACTIVE_SPEED_EX
#define EXTENDED_SPEED attr.active_speed_ex
#else
#define EXTENDED_SPEED active_speed_ex
    uint32_t active_speed_ex;
#endif
};

/* This does the same as the ibv_query_port macro of verbs.h, without linking to the library. */
int verbs_query_port(const struct verbs_library *library, struct ibv_context *context, struct rdm1_port *port)
{
    struct verbs_context *extended = verbs_get_ctx_op(context, query_port);
    const uint8_t number = (uint8_t)port->number;
    struct port_reply reply = {0};
    const int failure = extended ? extended->query_port(context, number, &reply.attr, sizeof reply)
                                 : library->query_port(context, number, &reply.attr);

    if (failure)
        return verbs_errno(failure);
    port->state = reply.attr.state;
    port->mtu = reply.attr.active_mtu;
    port->lid = reply.attr.lid;
    port->width = reply.attr.active_width;
    port->speed = reply.EXTENDED_SPEED ? reply.EXTENDED_SPEED : reply.attr.active_speed;
    port->link_layer = reply.attr.link_layer;
    port->present |= VERBS_FIELDS_BEFORE(RDM1_PORT_NETDEV);
    return 0;
}
