/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "refusal.h"

#include <unistd.h>

#include "privilege.h"
#include "verbs/inventory.h"
#include "verbs/sniffer.h"

char *refusal_alternative(const struct rdm1_port *port)
{
    if (!verbs_sniffer_is_infiniband(port))
        return g_strdup("record a mirror port of the switch");
    return g_strdup_printf(
        "record with ibdump (device %s, port %u), and add the metadata with `rdm1cap annotate`", port->device,
        port->number);
}

/* Returns advice that may enable the adapter's sniffer, as the first part of a sentence. */
static const char *how_to_enable(const struct rdm1_port *port)
{
    const enum verbs_driver driver = verbs_driver_of(port);

    if (driver == VERBS_MLX4)
        return "load mlx4_core with log_num_mgm_entry_size=-1, or ";
    if (verbs_sniffer_is_infiniband(port))
        return "";
    return driver == VERBS_MLX5 ? "update the firmware, or " : "try a later kernel and rdma-core, or ";
}

void refuse_software(const struct rdm1_port *port, GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                "it is a software device, which has no sniffer; record its network interface%s%s",
                *port->netdev ? ": -i " : ", which `rdma link` shows", port->netdev);
}

static char *explain_denial(const char *call)
{
    g_autofree char *remedy = privilege_remedy("cap_net_raw");

    if (geteuid() == 0)
        return g_strdup_printf(
            "no permission (%s); capturing needs CAP_NET_RAW on the host, which a user namespace cannot "
            "grant: run as the host's root, or give the container that capability",
            call);
    return g_strdup_printf("no permission (%s); capturing needs CAP_NET_RAW: %s", call, remedy);
}

static char *explain_locked_memory(const char *call)
{
    g_autofree char *remedy = privilege_remedy("cap_net_raw,cap_ipc_lock");

    return g_strdup_printf(
        "too little locked memory for even a buffer of %d KiB (%s); raise RLIMIT_MEMLOCK with "
        "`ulimit -l`. CAP_IPC_LOCK lifts the limit%s%s",
        VERBS_SNIFFER_MIN_RING >> 10, call, geteuid() ? ": " : "", geteuid() ? remedy : "");
}

static char *explain(const struct rdm1_port *port, const GError *failure)
{
    const bool infiniband = verbs_sniffer_is_infiniband(port);
    const char *detail = failure->message;
    g_autofree char *alternative = refusal_alternative(port);

    switch (failure->code) {
    case VERBS_SNIFFER_OLD_LIBRARY:
        return g_strdup_printf("this libibverbs cannot sniff (%s); install rdma-core's libibverbs", detail);
    case VERBS_SNIFFER_PORT_DOWN:
        return g_strdup_printf(
            "%s; check its cable and bring it up%s%s%s, or name another port from `rdm1cap devices`", detail,
            *port->netdev ? " with `ip link set " : "", port->netdev, *port->netdev ? " up`" : "");
    case VERBS_SNIFFER_LOCKED_MEMORY:
        return explain_locked_memory(detail);
    case VERBS_SNIFFER_DENIED:
        return explain_denial(detail);
    case VERBS_SNIFFER_UNSUPPORTED:
        return g_strdup_printf("the adapter or its firmware offers no sniffer (%s); %s%s", detail,
                               how_to_enable(port), alternative);
    default:
        return g_strdup_printf("%s; `dmesg` may say why%s%s", detail, infiniband ? ", or " : "",
                               infiniband ? alternative : "");
    }
}

bool refuse_failure(const struct rdm1_port *port, GError *failure, GError **error)
{
    g_autofree char *text = explain(port, failure);

    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, text);
    g_error_free(failure);
    return false;
}
