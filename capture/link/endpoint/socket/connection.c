/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "connection.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "cli/messages.h"
#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "link/endpoint/deadline.h"
#include "recording.h"
#include "socket.h"

enum {
    /* The handles and the offset of the dummy segments that expose() returns. */
    FIRST_HANDLE = 0x1000,
    OFFSET = 0x10000,
};

static struct link_config link_config_of(const struct endpoint_config *config, enum link_role role,
                                         const union link_address *address)
{
    return (struct link_config){
        .ops = config->udp ? &link_udp : &link_tcp,
        .role = role,
        .address = *address,
        .connect_once = true,
        .rcvbuf = config->rcvbuf,
        .sndbuf = config->sndbuf,
        .cancel_fd = config->cancel_fd,
    };
}

struct link_config connection_listener_config(const struct endpoint_config *config)
{
    return link_config_of(config, LINK_LISTEN, &g_array_index(config->addresses, union link_address, 0));
}

static enum link_result open_link(struct connection *c, struct link_config config)
{
    struct endpoint *e = &c->endpoint;

    c->link = (struct link){0};
    config.buffer_size = (size_t)e->config.max_frame + RDM1_PREFIX_SIZE;
    /* Use mmap, so that only the pages that messages touch take memory, and are returned at the close. */
    config.receive_buffer = mmap(NULL, 2 * config.buffer_size, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (config.receive_buffer == MAP_FAILED)
        return socket_error(&c->link, "mmap");
    madvise(config.receive_buffer, 2 * config.buffer_size, MADV_NOHUGEPAGE);
    config.send_buffer = config.receive_buffer + config.buffer_size;

    enum link_result result = link_open(&c->link, &config);
    if (result != LINK_OK)
        return result;
    e->transport = link_is_stream(&c->link) ? RDM1_TCP : RDM1_UDP;
    e->local = c->link.local;
    e->peer = c->link.peer;
    e->max_send = e->max_receive = link_max_message(&c->link);
    return LINK_OK;
}

static void close_link(struct endpoint *e)
{
    struct connection *c = connection_of(e);
    struct link_config *config = &c->link.config;

    link_close(&c->link);
    g_clear_pointer(&c->flow, flow_free);
    g_clear_pointer(&c->recording, recording_flush);
    if (config->receive_buffer)
        munmap(g_steal_pointer(&config->receive_buffer), 2 * config->buffer_size);
}

enum link_result connection_accept(struct connection *c, const struct link *listener, int timeout_ms)
{
    struct endpoint *e = &c->endpoint;
    struct link_config config = listener->config;

    config.listener = listener;
    config.connect_timeout_ms = timeout_ms;
    *e = (struct endpoint){e->config, .accepted = true, .events = e->events};

    enum link_result result = open_link(c, config);
    e->open = result == LINK_OK;
    if (!e->open)
        close_link(e);
    return result;
}

static enum link_result connect_link(struct endpoint *e, const union link_address *address, int64_t deadline)
{
    struct link_config config = link_config_of(&e->config, LINK_CONNECT, address);

    config.connect_timeout_ms = deadline_left_ms(deadline);

    enum link_result result = open_link(connection_of(e), config);
    if (result == LINK_OK)
        connection_warn_small_buffers(&connection_of(e)->link);
    return result;
}

static void record_packet(void *connection, uint32_t interface, const struct rdm1_captured *packet)
{
    struct connection *c = connection;

    c->endpoint.events.frame++;
    recording_put(c->recording, interface, packet);
}

static void record(struct endpoint *e, struct recording *recording)
{
    struct connection *c = connection_of(e);

    /*
     * If the connection is analysed, the recording must show the messages in the order that the analysis saw.
     */
    c->link.tap_by_frame = e->events.connection != NULL;
    e->events.recorded = true;
    c->recording = recording;
    c->flow = flow_new(&c->link, record_packet, c, recording_interface(recording, &c->link));
}

static enum link_result send_bytes(struct endpoint *e, const uint8_t *bytes, size_t size, int timeout_ms)
{
    return link_send_bytes(&connection_of(e)->link, bytes, size, timeout_ms);
}

static enum link_result send_in_one_write(struct endpoint *e, GByteArray *const *messages, size_t count,
                                          int timeout_ms)
{
    g_autoptr(GByteArray) frames = g_byte_array_new();
    uint8_t prefix[RDM1_PREFIX_SIZE];

    for (size_t i = 0; i < count; i++) {
        rdm1_prefix_write(prefix, messages[i]->len);
        g_byte_array_append(frames, prefix, sizeof prefix);
        g_byte_array_append(frames, messages[i]->data, messages[i]->len);
    }
    return send_bytes(e, frames->data, frames->len, timeout_ms);
}

static enum link_result send_messages(struct endpoint *e, GByteArray *const *messages, size_t count,
                                      int timeout_ms)
{
    struct connection *c = connection_of(e);
    int retry_ms = connection_send_timeout(c);

    if (count != 1)
        return send_in_one_write(e, messages, count, timeout_ms);

    enum link_result result =
        link_send(&c->link, messages[0]->data, messages[0]->len, MAX(timeout_ms, retry_ms));
    if (retry_ms > 0)
        e->sent_at = c->link.sent_at;
    return result;
}

/* Describes the received bytes that the link could not parse as an RDM1 frame. */
static struct rdm1_junk junk_of(const struct link *link)
{
    const uint8_t *bytes = link->config.receive_buffer + link->received_start;
    uint32_t have = (uint32_t)link_unread(link), max = (uint32_t)link_max_message(link), length = 0;
    enum rdm1_prefix prefix = rdm1_prefix_read(bytes, have, max, &length);
    struct rdm1_junk junk = {RDM1_JUNK_BYTES, .have = MIN(have, sizeof junk.start)};

    if (prefix == RDM1_PREFIX_TOO_LONG)
        return (struct rdm1_junk){RDM1_JUNK_TOO_LONG, .have = max, .size = length};
    if (prefix == RDM1_PREFIX_BAD_MAGIC) {
        memcpy(junk.start, bytes, junk.have);
        return junk;
    }
    junk = (struct rdm1_junk){RDM1_JUNK_UNFINISHED, have,
                              prefix == RDM1_PREFIX_OK ? RDM1_PREFIX_SIZE + length : 0,
                              .has_xid = have >= RDM1_PREFIX_SIZE + XDR_WORD};
    junk.xid = junk.has_xid ? xdr_load32(bytes + RDM1_PREFIX_SIZE) : 0;
    return junk;
}

static enum link_result receive(struct endpoint *e, const uint8_t **bytes, size_t *size, int timeout_ms)
{
    struct link *link = &connection_of(e)->link;
    enum link_result result = link_receive(link, bytes, size, timeout_ms);

    e->partial_frame = result == LINK_OK ? 0 : link_unread(link);
    if (result == LINK_BAD_FRAME || result == LINK_TOO_LARGE) {
        struct rdm1_junk junk = junk_of(link);
        events_junk(&e->events, &junk);
    } else if (result == LINK_PEER_GONE) {
        events_peer_closed(&e->events, &(struct rdm1_close){link->error ? RDM1_CLOSED_RESET : RDM1_CLOSED_FIN,
                                                            .unfinished = e->partial_frame > 0,
                                                            .partial_frame = junk_of(link)});
    }
    return result;
}

static enum link_result wait_for_socket(struct endpoint *e, bool to_send, int64_t deadline)
{
    struct connection *c = connection_of(e);
    enum link_result result = link_flush(&c->link, 0);
    struct pollfd events = connection_events(c, true, to_send || link_unsent(&c->link) > 0);

    return result == LINK_OK || result == LINK_TIMEOUT ? socket_wait_any(&c->link, &events, 1, deadline)
                                                       : result;
}

static enum link_result expose(struct endpoint *e, void *memory G_GNUC_UNUSED, uint32_t size,
                               enum endpoint_access access G_GNUC_UNUSED, struct rdm1_segment *segment)
{
    *segment = (struct rdm1_segment){FIRST_HANDLE + connection_of(e)->exposed++, size, OFFSET};
    return LINK_OK;
}

static void finish(struct endpoint *e)
{
    link_finish(&connection_of(e)->link);
}

static char *cause(const struct endpoint *e, enum link_result result)
{
    const struct link *link = &((const struct connection *)e)->link;

    if (!e->open && result == LINK_PEER_GONE)
        return g_strdup(g_strerror(link->error));
    return connection_cause(link, result);
}

const struct endpoint_ops socket_endpoint = {
    .size = sizeof(struct connection),
    .capabilities = ENDPOINT_FRAMES,
    .retry_ms = SOCKET_RETRY_MS,
    .connect = connect_link,
    .send = send_messages,
    .send_bytes = send_bytes,
    .receive = receive,
    .wait = wait_for_socket,
    .expose = expose,
    .record = record,
    .finish = finish,
    .close = close_link,
    .cause = cause,
};

int connection_send_timeout(const struct connection *connection)
{
    int64_t until = connection->link.retry_send_until;

    return until ? deadline_left_ms(MAX(until, clock_now()) + SECOND_NS) : 0;
}

struct pollfd connection_events(const struct connection *connection, bool read, bool write)
{
    return (struct pollfd){read || write ? connection->link.fd : -1,
                           (short)((read ? POLLIN : 0) | (write ? POLLOUT : 0)), 0};
}

void connection_warn_small_buffers(const struct link *link)
{
    static atomic_flag said_receive = ATOMIC_FLAG_INIT, said_send = ATOMIC_FLAG_INIT;

    if (link->rcvbuf < link->config.rcvbuf && !atomic_flag_test_and_set(&said_receive))
        say("--rcvbuf: asked for %d bytes, got %d (see net.core.rmem_max)", link->config.rcvbuf,
            link->rcvbuf);
    if (link->sndbuf < link->config.sndbuf && !atomic_flag_test_and_set(&said_send))
        say("--sndbuf: asked for %d bytes, got %d (see net.core.wmem_max)", link->config.sndbuf,
            link->sndbuf);
}

char *connection_cause(const struct link *link, enum link_result result)
{
    const char *text = link_result_text(result);

    if (result == LINK_FAILED)
        return g_strdup_printf("%s: %s", link->failed_call, g_strerror(link->error));
    if (result == LINK_PEER_GONE && link->error)
        return g_strdup_printf("%s (%s)", text, g_strerror(link->error));
    if (result == LINK_PEER_GONE)
        return g_strconcat("the peer closed the connection", link_unread(link) ? " inside a frame" : "",
                           NULL);
    if (result == LINK_TOO_LARGE)
        return g_strdup_printf("%s: the limit is %zu bytes", text, link_max_message(link));
    return g_strdup(text);
}
