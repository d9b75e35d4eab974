/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/signals.h"
#include "commands.h"
#include "link/endpoint/deadline.h"

static int frame_time_left(const struct link *link, int timeout_ms)
{
    return deadline_left_ms(link->received_at + timeout_ms * MILLISECOND_NS);
}

/*
 * The next call is not read until the reply has been sent, so a client that does not read cannot exhaust
 * memory.
 */
void serve_connection(const struct run *run, struct connection *connection)
{
    struct link *link = &connection->link;
    int timeout = run->options.timeout_ms;
    enum link_result result = LINK_OK;

    while (result == LINK_OK && !signals_stop_asked()) {
        struct arrival arrival;
        int wait = link_unread(link) > 0 ? frame_time_left(link, timeout) : timeout;

        result = peer_receive(&connection->endpoint, &arrival, wait);
        if (result == LINK_OK) {
            g_autoptr(GByteArray) reply =
                peer_answer(&connection->endpoint, &arrival, (uint32_t)run->options.grant);
            result = reply ? link_send(link, reply->data, reply->len, timeout) : LINK_OK;
        } else if (result == LINK_TIMEOUT) {
            /*
             * A client may be idle or slow, but may not stop inside an RDM1 frame for longer than the
             * timeout.
             */
            result = link_unread(link) > 0 && frame_time_left(link, timeout) == 0 ? LINK_UNFINISHED : LINK_OK;
        } else if (peer_lost_datagram(&connection->endpoint, result)) {
            result = LINK_OK;
        }
    }
    peer_explain_end(connection, result);
}
