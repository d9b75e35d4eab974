/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "connection.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "core/codec/frame.h"
#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"
#include "link/process.h"

enum {
    MAX_COMPLAINTS = 10,
    /* The first turn of each address, when a name has several. */
    FIRST_TURN_MS = 100,
};

struct link_config connection_config(const struct run *run, unsigned side)
{
    const struct options *o = &run->options;

    return (struct link_config){
        .ops = o->udp && (o->rdm1_sides & side) ? &link_udp : &link_tcp,
        .role = side == SIDE_LISTEN ? LINK_LISTEN : LINK_CONNECT,
        .address = g_array_index(side == SIDE_LISTEN ? run->local : run->remote, union link_address, 0),
        .rcvbuf = o->rcvbuf,
        .sndbuf = o->sndbuf,
        .cancel_fd = stop_fd(),
    };
}

enum link_result connection_open(struct connection *connection, const struct run *run,
                                 const struct link_config *config)
{
    struct link_config whole = *config;

    *connection = (struct connection){0};
    whole.buffer_size = (size_t)run->options.max_frame + RDM1_PREFIX_SIZE;
    /* Mapped, so that only the pages that frames reach take memory, and only until the connection ends. */
    whole.receive_buffer = mmap(NULL, 2 * whole.buffer_size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (whole.receive_buffer == MAP_FAILED)
        return socket_error(&connection->link, "mmap");
    madvise(whole.receive_buffer, 2 * whole.buffer_size, MADV_NOHUGEPAGE);
    whole.send_buffer = whole.receive_buffer + whole.buffer_size;
    return link_open(&connection->link, &whole);
}

bool connection_dial(struct connection *connection, const struct run *run, int64_t deadline)
{
    struct link_config config = connection_config(run, SIDE_CONNECT);
    guint choices = config.ops->max_datagram ? 1 : run->remote->len;
    enum link_result result = LINK_TIMEOUT;

    /* An address that cannot be used at all, such as IPv6 on a host without it, only loses its turn. */
    for (guint turn = 0, failures = 0;; turn++) {
        int left = deadline_left_ms(deadline);
        int share = FIRST_TURN_MS << MIN(turn / choices, 5);

        config.address = g_array_index(run->remote, union link_address, turn % choices);
        config.connect_timeout_ms = choices == 1 ? left : MIN(left, share);
        result = connection_open(connection, run, &config);
        if (result == LINK_OK) {
            connection_report_buffers(&connection->link);
            return true;
        }
        failures = result == LINK_TIMEOUT ? 0 : failures + 1;
        if (result == LINK_CANCELLED || failures == choices || clock_now() >= deadline)
            break;
        connection_close(connection);
    }

    g_autofree char *cause = connection_cause(&connection->link, result);
    if (result == LINK_TIMEOUT)
        say("cannot connect to %s within %d ms: %s", address_format(&config.address).text,
            run->options.connect_timeout_ms,
            connection->link.error ? g_strerror(connection->link.error) : cause);
    else if (result != LINK_CANCELLED)
        say("cannot connect to %s: %s", address_format(&config.address).text, cause);
    return false;
}

void connection_record(struct connection *connection, const struct run *run)
{
    unsigned recorded = run->options.rdm1_sides & SIDE_LISTEN ? LINK_LISTEN : LINK_CONNECT;

    if (!run->recording || connection->link.config.role != recorded)
        return;
    connection->recording = run->recording;
    connection->flow = flow_new(&connection->link, recording_put, run->recording,
                                recording_interface(run->recording, &connection->link));
}

void connection_close(struct connection *connection)
{
    struct link_config *config = &connection->link.config;

    link_close(&connection->link);
    g_clear_pointer(&connection->flow, flow_free);
    g_clear_pointer(&connection->recording, recording_flush);
    if (config->receive_buffer)
        munmap(g_steal_pointer(&config->receive_buffer), 2 * config->buffer_size);
}

enum link_result connection_receive(struct connection *connection, struct arrival *arrival, int timeout_ms)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    enum link_result result = link_receive(&connection->link, &bytes, &size, timeout_ms);

    if (result == LINK_OK)
        arrival_judge(arrival, bytes, size, &connection->settled);
    return result;
}

int connection_patience(const struct connection *connection)
{
    int64_t until = connection->link.seeking_until;

    return until ? deadline_left_ms(MAX(until, clock_now()) + SECOND_NS) : 0;
}

struct pollfd connection_events(const struct connection *connection, bool read, bool write)
{
    return (struct pollfd){read || write ? connection->link.fd : -1,
                           (short)((read ? POLLIN : 0) | (write ? POLLOUT : 0)), 0};
}

void connection_report_buffers(const struct link *link)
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

void connection_complain(struct connection *connection, const char *format, ...)
{
    va_list arguments;

    if (connection->complaints >= MAX_COMPLAINTS)
        return;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    say("%s: %s%s", address_format(&connection->link.peer).text, text,
        ++connection->complaints == MAX_COMPLAINTS ? " (no more will be said of this peer)" : "");
}

bool connection_survives(struct connection *connection, enum link_result result)
{
    if (link_is_stream(&connection->link) || (result != LINK_BAD_FRAME && result != LINK_TOO_LARGE))
        return false;
    connection_complain(connection, "dropped a datagram: %s", link_result_text(result));
    return true;
}

void connection_explain_end(struct connection *connection, enum link_result result)
{
    const struct link *link = &connection->link;
    bool left = result == LINK_PEER_GONE && link_unread(link) == 0 &&
                (link->error == 0 || link->error == ECONNRESET || link->error == EPIPE);

    if (left || result == LINK_OK || result == LINK_CANCELLED)
        return;

    g_autofree char *cause = connection_cause(link, result);
    say("%s: closing: %s", address_format(&link->peer).text, cause);
}

void connection_discard(struct connection *connection, const struct arrival *arrival)
{
    connection_complain(connection, "discarded a reply to XID 0x%08x: %s", arrival->message.xid,
                        arrival->why);
}

GByteArray *connection_answer(struct connection *connection, const struct arrival *arrival, uint32_t grant)
{
    const struct rdm1_message *m = &arrival->message;
    GByteArray *answer = rpcrdma_answer(arrival, grant);
    const char *done = !answer                         ? "dropped"
                       : m->version == RPCRDMA_VERSION ? "sent ERR_CHUNK for"
                                                       : "sent ERR_VERS for";

    if (arrival->kind != ARRIVAL_CALL)
        connection_complain(connection, "%s XID 0x%08x: %s", done, m->xid,
                            arrival->why[0] ? arrival->why : "it answers no pending call");
    return answer;
}
