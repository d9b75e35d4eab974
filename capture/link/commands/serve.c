/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "commands.h"
#include "link/endpoint/deadline.h"
#include "link/process.h"

static int patience_left(const struct link *link, int timeout_ms)
{
    return deadline_left_ms(link->received_at + timeout_ms * MILLISECOND_NS);
}

/* Nothing is read while a reply waits to go, which is all the back-pressure that is needed. */
void serve_connection(const struct run *run, struct connection *connection)
{
    struct link *link = &connection->link;
    int timeout = run->options.timeout_ms;
    enum link_result result = LINK_OK;

    while (result == LINK_OK && !stop_requested()) {
        struct arrival arrival;
        int wait = link_unread(link) > 0 ? patience_left(link, timeout) : timeout;

        result = connection_receive(connection, &arrival, wait);
        if (result == LINK_OK) {
            g_autoptr(GByteArray) reply =
                connection_answer(connection, &arrival, (uint32_t)run->options.grant);
            result = reply ? link_send(link, reply->data, reply->len, timeout) : LINK_OK;
        } else if (result == LINK_TIMEOUT) {
            /* Idle or slow is allowed; stopped inside a frame is not. */
            result = link_unread(link) > 0 && patience_left(link, timeout) == 0 ? LINK_UNFINISHED : LINK_OK;
        } else if (connection_survives(connection, result)) {
            result = LINK_OK;
        }
    }
    connection_explain_end(connection, result);
}
