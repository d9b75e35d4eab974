/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "flow.h"

#include <netinet/tcp.h>

#include "core/codec/frame.h"
#include "core/net/copies.h"
#include "headers.h"
#include "link/endpoint/deadline.h"

enum {
    LOCAL,
    PEER
};

struct flow {
    flow_packet_handler *take;
    void *context;
    uint32_t interface;
    struct headers_flow headers;
    unsigned ends_closed;
    GByteArray *joined, *packet;
    struct rdm1_copies *datagrams; /* the earlier datagrams, to detect repeats; only for UDP over IPv6 */
};

/*
 * Returns true if this datagram equals an earlier one. IPv6 has no IP id, so the engine would mistake the
 * repeat for a duplicate made by the capture.
 */
static bool repeats(struct flow *flow, int from, const uint8_t *data, size_t size)
{
    if (!flow->datagrams)
        return false;

    struct rdm1_packet packet = {.payload = {data, (uint32_t)size, (uint32_t)size}, .transport = RDM1_UDP};
    packet.ends.end[from].port = 1;
    rdm1_copies_check(flow->datagrams, &packet, 0);
    return packet.copy;
}

static void put_packet(struct flow *flow, int from, uint8_t flags, const uint8_t *data, size_t size,
                       int64_t when)
{
    uint8_t header[HEADERS_MAX_SIZE];
    size_t header_size =
        headers_write(header, &flow->headers, from, flags, repeats(flow, from, data, size), data, size);

    g_byte_array_set_size(flow->packet, 0);
    g_byte_array_append(g_byte_array_append(flow->packet, header, (guint)header_size), data, (guint)size);

    const struct rdm1_span bytes = {flow->packet->data, flow->packet->len, flow->packet->len};
    flow->take(flow->context, flow->interface, &(struct rdm1_captured){bytes, .ns = when});
}

/*
 * Returns the size of the next TCP segment. It ends where the next RDM1 frame begins, so that Wireshark shows
 * each message in its own row.
 */
static size_t segment_size(const uint8_t *bytes, size_t size)
{
    size_t most = MIN(size, HEADERS_MAX_SEGMENT);
    size_t next = 1 + rdm1_frame_find(bytes + 1, most - 1, RDM1_DEFAULT_MAX_FRAME);

    return next + RDM1_PROBE_SIZE <= most ? next : most;
}

static void put_data(struct flow *flow, int from, const struct iovec parts[2], int64_t when)
{
    const struct iovec *only = &parts[parts[0].iov_len == 0];
    const uint8_t *bytes = only->iov_base;
    size_t size = parts[0].iov_len + parts[1].iov_len;

    if (only->iov_len < size) {
        g_byte_array_set_size(flow->joined, 0);
        for (int i = 0; i < 2; i++)
            g_byte_array_append(flow->joined, parts[i].iov_base, (guint)parts[i].iov_len);
        bytes = flow->joined->data;
    }
    if (!flow->headers.tcp) {
        put_packet(flow, from, 0, bytes, size, when);
        return;
    }
    for (size_t piece = 0; size > 0; bytes += piece, size -= piece) {
        piece = segment_size(bytes, size);
        put_packet(flow, from, TH_PUSH | TH_ACK, bytes, piece, when);
    }
}

static void tap(void *context, enum link_event event, const struct iovec parts[2], int64_t when)
{
    struct flow *flow = context;
    int from = event == LINK_SENT || event == LINK_SENT_END || event == LINK_SENT_RESET ? LOCAL : PEER;

    if (parts) {
        put_data(flow, from, parts, when);
    } else if (flow->headers.tcp && (event == LINK_SENT_RESET || event == LINK_RECEIVED_RESET)) {
        put_packet(flow, from, TH_RST | TH_ACK, NULL, 0, when);
    } else if (flow->headers.tcp) {
        put_packet(flow, from, TH_FIN | TH_ACK, NULL, 0, when);
        if (++flow->ends_closed == 2)
            put_packet(flow, !from, TH_ACK, NULL, 0, when);
    }
}

struct flow *flow_new(struct link *link, flow_packet_handler *take, void *context, uint32_t interface)
{
    struct flow *flow = g_new(struct flow, 1);
    int opener = link->config.role == LINK_CONNECT ? LOCAL : PEER;

    *flow =
        (struct flow){take, context, interface, .joined = g_byte_array_new(), .packet = g_byte_array_new()};
    flow->headers = (struct headers_flow){link_is_stream(link),
                                          {headers_unmap(&link->local), headers_unmap(&link->peer)},
                                          .sequence = {g_random_int(), g_random_int()}};
    link->tap = tap;
    link->tap_context = flow;
    if (flow->headers.tcp) {
        put_packet(flow, opener, TH_SYN, NULL, 0, clock_now());
        put_packet(flow, !opener, TH_SYN | TH_ACK, NULL, 0, clock_now());
        put_packet(flow, opener, TH_ACK, NULL, 0, clock_now());
    } else if (flow->headers.ends[LOCAL].any.sa_family == AF_INET6) {
        flow->datagrams = rdm1_copies_new();
    }
    return flow;
}

void flow_free(struct flow *flow)
{
    g_clear_pointer(&flow->datagrams, rdm1_copies_free);
    g_byte_array_unref(flow->joined);
    g_byte_array_unref(flow->packet);
    g_free(flow);
}
