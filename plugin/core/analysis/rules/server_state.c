/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "server_state.h"

enum {
    RECENT_RECALLS = 16,
    RECENT_OWNERS = 64,
};

struct owner {
    struct rdm1_ends hosts; /* the client, and the server */
    uint64_t hash;
};

struct rdm1_server_state {
    struct rdm1_recall recalls[RECENT_RECALLS];
    struct owner owners[RECENT_OWNERS];
    uint32_t recall_count, owner_count;
};

/* The hosts of the judge's connection, with the host of `side` first. */
static struct rdm1_ends hosts_from(const struct rdm1_judge *judge, int side)
{
    struct rdm1_ends hosts = rdm1_hosts(&judge->connection->ends);

    return side == 0 ? hosts : rdm1_reversed(&hosts);
}

static struct rdm1_server_state *state_of(struct rdm1_capture_state *capture)
{
    if (!capture->servers)
        capture->servers = g_new0(struct rdm1_server_state, 1);
    return capture->servers;
}

static struct rdm1_recall *find_recall(struct rdm1_server_state *s, const struct rdm1_ends *hosts,
                                       uint64_t stateid)
{
    for (struct rdm1_recall *recall = s->recalls; recall < s->recalls + RECENT_RECALLS; recall++)
        if (recall->frame != 0 && recall->stateid == stateid && rdm1_ends_equal(&recall->hosts, hosts))
            return recall;
    return NULL;
}

static void add_recall(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply)
{
    const struct rdm1_call *call = judge->call;
    struct rdm1_server_state *s = state_of(judge->capture);
    struct rdm1_ends hosts = hosts_from(judge, !call->side);
    struct rdm1_recall *recall = find_recall(s, &hosts, call->nfs.stateid);

    rdm1_cite(judge);
    *(recall ? recall : &s->recalls[s->recall_count++ % RECENT_RECALLS]) =
        (struct rdm1_recall){hosts, call->nfs.stateid, call->exchange.call_frame, judge->ns,
                             reply->rpc.status != RDM1_RPC_SUCCESS || reply->status != RDM1_NFS_OK};
}

static const struct owner *find_owner(const struct rdm1_server_state *s, const struct rdm1_ends *hosts)
{
    for (const struct owner *owner = s->owners; owner < s->owners + RECENT_OWNERS; owner++)
        if (owner->hash != 0 && rdm1_ends_equal(&owner->hosts, hosts))
            return owner;
    return NULL;
}

static void add_owner(struct rdm1_judge *judge)
{
    struct rdm1_server_state *s = state_of(judge->capture);
    struct rdm1_ends hosts = hosts_from(judge, judge->call->side);
    const struct owner *known = find_owner(s, &hosts);

    rdm1_cite(judge);
    s->owners[known ? (size_t)(known - s->owners) : s->owner_count++ % RECENT_OWNERS] =
        (struct owner){hosts, judge->call->nfs.client_owner};
}

void rdm1_server_state_add(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply)
{
    const struct rdm1_nfs_call *call = &judge->call->nfs;

    if (call->procedure.program != RDM1_NFS_PROGRAM) {
        if (call->procedure.operation == RDM1_OP_CB_RECALL)
            add_recall(judge, reply);
    } else if (call->client_owner != 0) {
        add_owner(judge);
    } else if (call->procedure.operation == RDM1_OP_DELEGRETURN && judge->capture->servers) {
        struct rdm1_ends hosts = hosts_from(judge, judge->call->side);
        struct rdm1_recall *recall = find_recall(judge->capture->servers, &hosts, call->stateid);
        if (recall) {
            rdm1_cite(judge);
            recall->frame = 0;
        }
    }
}

const struct rdm1_recall *rdm1_server_recall(const struct rdm1_judge *judge, int64_t since_ns)
{
    const struct rdm1_server_state *s = judge->capture->servers;
    const struct rdm1_recall *latest = NULL;

    for (size_t i = 0; s && i < RECENT_RECALLS; i++) {
        const struct rdm1_recall *recall = &s->recalls[i];
        if (recall->frame != 0 && recall->ns >= (latest ? latest->ns : since_ns) &&
            rdm1_same_host(&recall->hosts.end[1], &judge->connection->ends.end[!judge->call->side]))
            latest = recall;
    }
    return latest;
}

const struct rdm1_endpoint *rdm1_host_with_same_owner(const struct rdm1_judge *judge)
{
    const struct rdm1_server_state *s = judge->capture->servers;
    struct rdm1_ends hosts = hosts_from(judge, judge->call->side);
    const struct owner *own = s ? find_owner(s, &hosts) : NULL;

    for (size_t i = 0; own && i < RECENT_OWNERS; i++) {
        const struct owner *other = &s->owners[i];
        if (other != own && other->hash == own->hash && rdm1_same_host(&other->hosts.end[1], &hosts.end[1]))
            return &other->hosts.end[0];
    }
    return NULL;
}
