/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plain_tcp.h"

#include <inttypes.h>

#include "core/codec/xdr.h"

#define LAST_FRAGMENT 0x80000000U

enum {
    /* The record mark (RFC 5531 section 11), and a call's header up to its procedure. */
    RECORD_START_SIZE = 7 * XDR_WORD,
    /* How many recent XIDs are kept, so that a retransmission or a duplicate in the capture counts once. */
    RECENT_XIDS = 32,
};

struct pair {
    struct rdm1_ends hosts; /* the client first */
    uint64_t calls, rdma_calls;
    uint32_t xids[RECENT_XIDS];
    struct rdm1_finding *finding; /* open until the end of the capture */
};

static void pair_free(gpointer data)
{
    rdm1_finding_unref(((struct pair *)data)->finding);
    g_free(data);
}

static bool opens_nfs_call(struct rdm1_span bytes)
{
    const uint8_t *p = bytes.bytes;

    return bytes.captured >= RECORD_START_SIZE && xdr_load32(p + 16) == RDM1_NFS_PROGRAM &&
           xdr_load32(p + 8) == RDM1_RPC_CALL && xdr_load32(p + 12) == RDM1_RPC_VERSION &&
           (xdr_load32(p) & ~LAST_FRAGMENT) >= RECORD_START_SIZE;
}

static void describe(struct pair *pair)
{
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE];

    pair->finding->covers_most_calls = pair->calls > pair->rdma_calls;
    rdm1_finding_reword(
        pair->finding,
        "NFS from %s to %s runs on plain TCP (port %u): %" PRIu64 " call%s on TCP, and %" PRIu64 " on RDMA",
        rdm1_host_text(&pair->hosts.end[0], client), rdm1_host_text(&pair->hosts.end[1], server),
        pair->finding->connection->ends.end[1].port, pair->calls, rdm1_plural(pair->calls), pair->rdma_calls);
}

/* Finds or adds the entry for two hosts. Returns NULL if the table is full. */
static struct pair *pair_of(struct rdm1_capture_state *capture, const struct rdm1_ends *ends)
{
    struct rdm1_ends hosts = rdm1_hosts(ends);

    if (!capture->plain_tcp)
        capture->plain_tcp = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, pair_free);

    struct pair *pair = g_hash_table_lookup(capture->plain_tcp, &hosts);
    if (pair || g_hash_table_size(capture->plain_tcp) == RDM1_MAX_PLAIN_TCP)
        return pair;
    pair = g_new0(struct pair, 1);
    pair->hosts = hosts;
    g_hash_table_insert(capture->plain_tcp, &pair->hosts, pair);
    return pair;
}

/* Every finding needs a connection. This one gets no number, since it carries no RPC-over-RDMA. */
static void open_finding(struct rdm1_capture_state *capture, struct pair *pair,
                         const struct rdm1_plain_segment *segment)
{
    struct rdm1_connection *c = rdm1_connection_new(RDM1_TCP, segment->ends);
    struct rdm1_judge judge = {capture, .connection = c, .frame = segment->frame, .ns = segment->ns,
                               .must_refuse = RULE_COUNT};
    struct rdm1_finding draft = rdm1_draft(&judge, RULE_NFS_ON_TCP);

    c->client = 0;
    pair->finding = rdm1_open(&judge, &draft, "NFS runs on plain TCP");
    rdm1_connection_unref(c);
}

static void count_call(struct rdm1_capture_state *capture, const struct rdm1_plain_segment *segment,
                       uint32_t xid)
{
    struct pair *pair = pair_of(capture, segment->ends);

    for (uint64_t i = 0; pair && i < MIN(pair->calls, RECENT_XIDS); i++)
        if (pair->xids[i] == xid)
            return;
    if (!pair)
        return;
    pair->xids[pair->calls++ % RECENT_XIDS] = xid;
    if (!pair->finding)
        open_finding(capture, pair, segment);
    pair->finding->until_ns = segment->ns;
    /* To save time the text is updated only at powers of two, and again when the finding is closed. */
    if ((pair->calls & (pair->calls - 1)) == 0)
        describe(pair);
}

void rdm1_plain_tcp_segment(struct rdm1_capture_state *capture, const struct rdm1_plain_segment *segment)
{
    for (struct rdm1_span rest = segment->payload; opens_nfs_call(rest);
         rest = rdm1_span_after(rest, XDR_WORD + (xdr_load32(rest.bytes) & ~LAST_FRAGMENT)))
        if (xdr_load32(rest.bytes + RECORD_START_SIZE - XDR_WORD) != 0)
            count_call(capture, segment, xdr_load32(rest.bytes + XDR_WORD));
}

/* Converts a RoCE v1 GID of the form ::ffff:a.b.c.d to its IPv4 address. */
static struct rdm1_endpoint as_ip_host(struct rdm1_endpoint host)
{
    static const uint8_t mapped[12] = {[10] = 0xff, 0xff};
    struct rdm1_endpoint ipv4;

    rdm1_endpoint_set(&ipv4, RDM1_IPV4, host.address + sizeof mapped);
    return host.family == RDM1_IPV6 && memcmp(host.address, mapped, sizeof mapped) == 0 ? ipv4 : host;
}

void rdm1_plain_tcp_count_rdma(struct rdm1_capture_state *capture, const struct rdm1_ends *hosts,
                               uint64_t calls)
{
    struct rdm1_ends key = {{as_ip_host(hosts->end[0]), as_ip_host(hosts->end[1])}};
    struct pair *pair = capture->plain_tcp ? g_hash_table_lookup(capture->plain_tcp, &key) : NULL;

    if (pair)
        pair->rdma_calls += calls;
    else if (hosts->end[0].family == RDM1_LID)
        capture->calls_between_lids += calls;
}

static void close_finding(gpointer hosts G_GNUC_UNUSED, gpointer pair, gpointer capture)
{
    /* The capture does not map LIDs to IP addresses, so calls between LIDs count for every pair of hosts. */
    ((struct pair *)pair)->rdma_calls += ((const struct rdm1_capture_state *)capture)->calls_between_lids;
    describe(pair);
    rdm1_close(&(struct rdm1_judge){.capture = capture}, &((struct pair *)pair)->finding);
}

void rdm1_plain_tcp_finish(struct rdm1_capture_state *capture)
{
    if (capture->plain_tcp)
        g_hash_table_foreach(capture->plain_tcp, close_finding, capture);
}
