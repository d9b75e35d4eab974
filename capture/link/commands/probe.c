/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Before ping --rdma measures round trips, it probes the server's credit grant and NFS versions. */
#include "cli/messages.h"
#include "commands.h"
#include "core/base/printable.h"
#include "link/endpoint/deadline.h"
#include "link/rpc/compound.h"
#include "link/rpc/null.h"

enum {
    FIRST_NFS_VERSION = 2,
    LAST_NFS_VERSION = 4,
    LAST_MINOR_VERSION = 2,
};

struct probe {
    const struct options *options;
    struct endpoint *endpoint;
    uint32_t next_xid;
    struct arrival answer; /* the answer to the latest call */
};

static void print_connection(FILE *out, const struct endpoint *e)
{
    static const char *const transports[] = {
        [RDM1_IWARP] = "iWARP", [RDM1_ROCE] = "RoCE", [RDM1_INFINIBAND] = "InfiniBand"};
    const struct rdm1_private_data *server = &e->set_up.announced[ENDPOINT_PEER];

    fprintf(out, "server: %s\n", address_format(&e->peer).text);
    fprintf(out, "device: %s (%s)\n", e->device, transports[e->transport]);
    if (e->set_up.private_data[ENDPOINT_PEER] == RDM1_PRESENT)
        fprintf(out, "inline: the server sends up to %u bytes, and receives up to %u\n", server->send_size,
                server->receive_size);
    else
        fprintf(out, "inline: the server sent no private data, so 1024 bytes each way\n");
    fflush(out);
}

/*
 * Sends the RPC call, frees it, and waits for the answer. Returns false, and prints why, if no answer
 * arrives.
 */
static bool ask(struct probe *s, GByteArray *rpc)
{
    int timeout_ms = s->options->timeout_ms;
    int64_t deadline = deadline_in(timeout_ms);
    uint32_t xid = s->next_xid++;

    xdr_store32(rpc->data, xid);

    g_autoptr(GByteArray) call = rpcrdma_call(RDM1_XDR, (uint32_t)s->options->window, rpc);
    enum link_result result = endpoint_send(s->endpoint, &call, 1, timeout_ms);
    g_byte_array_unref(rpc);
    while (result == LINK_OK) {
        result = peer_receive(s->endpoint, &s->answer, deadline_left_ms(deadline));
        if (result != LINK_OK)
            break;
        if (s->answer.message.xid == xid && arrival_ends_call(&s->answer))
            return true;
        peer_warn(s->endpoint, "ignored a message with XID 0x%08x: %s", s->answer.message.xid,
                  s->answer.why[0] ? s->answer.why : "it answers no pending call");
        result = clock_now() < deadline ? LINK_OK : LINK_TIMEOUT;
    }

    g_autofree char *cause = peer_explain_wait(s->endpoint, result, timeout_ms);
    bool own_failure = result == LINK_FAILED || result == LINK_CANCELLED;
    say(own_failure ? "%s: %s" : "%s accepted the RDMA connection, but does not answer RPC: %s",
        address_format(&s->endpoint->peer).text, cause);
    return false;
}

static bool says_success(const struct probe *s)
{
    return s->answer.kind == ARRIVAL_REPLY && arrival_status(&s->answer) == RDM1_RPC_SUCCESS;
}

/*
 * Probes each NFSv4 minor version with an empty COMPOUND. A server that exports nothing to this host refuses
 * those calls.
 */
static bool add_minor_versions(struct probe *s, GString *list)
{
    size_t before = list->len;

    for (uint32_t minor = 0; minor <= LAST_MINOR_VERSION; minor++) {
        struct compound_reply reply;

        if (!ask(s, compound_new(minor)))
            return false;
        if (says_success(s) && compound_reply_open(&reply, rdm1_payload(&s->answer.message)) &&
            reply.status != NFS4ERR_MINOR_VERS_MISMATCH)
            rdm1_append_item(list, ", ", "4.%u", minor);
    }
    if (list->len == before)
        rdm1_append_item(list, ", ", "4 (the server does not reveal its minor versions to this host)");
    return true;
}

bool probe_run(struct run *run, struct endpoint *endpoint)
{
    struct options *o = &run->options;
    struct probe s = {o, endpoint, .next_xid = rpc_first_xid()};
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned offered = 0;

    print_connection(run->report, endpoint);
    for (uint32_t version = FIRST_NFS_VERSION; version <= LAST_NFS_VERSION; version++) {
        if (!ask(&s, rpc_null_call(0, RDM1_NFS_PROGRAM, version, 0)))
            return false;
        if (!says_success(&s))
            continue;
        offered |= 1U << version;
        if (version < LAST_NFS_VERSION)
            rdm1_append_item(list, ", ", "%u", version);
        else if (!add_minor_versions(&s, list))
            return false;
    }
    fprintf(run->report, "grant: %u credit%s\n", s.answer.message.credit,
            rdm1_plural(s.answer.message.credit));
    fprintf(run->report, "NFS versions: %s\n", offered ? list->str : "none");
    fflush(run->report);
    if (offered && o->program == RDM1_NFS_PROGRAM && !o->program_version_given &&
        !(offered & 1U << o->program_version))
        o->program_version = g_bit_nth_msf(offered, -1);
    return true;
}
