/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "failure.h"

#include <sys/resource.h>

#include "core/transport/reasons.h"

static const struct {
    enum link_result result;
    const char *text; /* failure_describe adds the details */
} meanings[] = {
    [VERBS_DONE] = {LINK_OK, "success"},
    [VERBS_TIMED_OUT] = {LINK_TIMEOUT, "timed out"},
    [VERBS_CANCELLED] = {LINK_CANCELLED, "interrupted"},
    [VERBS_NO_ROUTE] = {LINK_BROKEN, "this host has no route to that address"},
    [VERBS_NO_DEVICE_ON_ROUTE] =
        {LINK_BROKEN, "the route to that address leaves by a network interface without an RDMA device"},
    [VERBS_NO_HOST] = {LINK_BROKEN, "no host answers at that address"},
    [VERBS_NO_PATH] =
        {LINK_BROKEN,
         "the fabric has no path to that host; on InfiniBand, see whether a subnet manager runs"},
    [VERBS_NO_ANSWER] = {LINK_BROKEN, "the host does not answer the connection request: it has no RDMA "
                                      "device of this kind, or a firewall drops the request"},
    [VERBS_NO_LISTENER] = {LINK_PEER_GONE, "nothing listens for RDMA on that port"},
    [VERBS_CONSUMER_REJECTED] = {LINK_BROKEN, "the listening program rejected the connection"},
    [VERBS_REJECTED] = {LINK_BROKEN, "the host rejected the connection"},
    [VERBS_SET_UP_FAILED] = {LINK_BROKEN, "the RDMA connection set-up failed"},
    [VERBS_DISCONNECTED] = {LINK_PEER_GONE, "the peer closed the connection"},
    [VERBS_RETRIES_EXCEEDED] = {LINK_PEER_GONE,
                                "the peer is gone: it acknowledged no retransmission of a Send"},
    [VERBS_NO_RECEIVE_POSTED] = {LINK_BROKEN, "the peer had no receive posted for a Send"},
    [VERBS_SEND_REFUSED] = {LINK_BROKEN, "the peer's device refused a Send"},
    [VERBS_OVERSIZED] = {LINK_BROKEN, "a Send that overflows the receive buffer"},
    [VERBS_ACCESS_VIOLATION] =
        {LINK_BROKEN, "an RDMA Read or Write of memory that no pending call has offered for that access"},
    [VERBS_BAD_OPERATION] = {LINK_BROKEN, "an RDMA operation that this host's device refused"},
    [VERBS_LOCKED_MEMORY_LIMIT] = {LINK_FAILED, "this process may not lock enough memory"},
    [VERBS_CALL_FAILED] = {LINK_FAILED, ""},
    [VERBS_DEVICE_FAILED] = {LINK_FAILED, "this host's RDMA device"},
};

enum link_result failure_result(enum verbs_result result)
{
    return meanings[result].result;
}

char *failure_describe(struct verbs_failure failure, unsigned receive_size)
{
    const char *text = meanings[failure.result].text;
    struct rlimit limit = {0};

    switch (failure.result) {
    case VERBS_REJECTED:
        return g_strdup_printf("%s with reason %d: %s", text, failure.code,
                               rdm1_reject_reason((uint32_t)failure.code));
    case VERBS_SET_UP_FAILED:
        return g_strdup_printf("%s: %s", text, g_strerror(failure.code));
    case VERBS_SEND_REFUSED:
    case VERBS_BAD_OPERATION:
        return g_strdup_printf("%s (%s)", text, failure.name);
    case VERBS_OVERSIZED:
        return g_strdup_printf("%s of %u bytes", text, receive_size);
    case VERBS_LOCKED_MEMORY_LIMIT:
        getrlimit(RLIMIT_MEMLOCK, &limit);
        return g_strdup_printf("%s (%s: %s); raise ulimit -l, which is %ju KiB", text, failure.name,
                               g_strerror(failure.code), (uintmax_t)limit.rlim_cur / 1024);
    case VERBS_CALL_FAILED:
        return g_strdup_printf("%s: %s", failure.name, g_strerror(failure.code));
    case VERBS_DEVICE_FAILED:
        return g_strdup_printf("%s %s", text, failure.name);
    default:
        return g_strdup(text);
    }
}
