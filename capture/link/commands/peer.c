/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "peer.h"

#include <errno.h>

#include "cli/messages.h"

enum {
    MAX_WARNINGS = 10
};

bool peer_connect(struct endpoint *endpoint, const struct run *run, int64_t deadline)
{
    g_autofree char *failure = NULL;

    endpoint_connect(endpoint,
                     &(struct endpoint_attempts){deadline, .timeout_ms = run->options.connect_timeout_ms},
                     &failure);
    if (failure)
        say("%s", failure);
    return endpoint->open;
}

enum link_result peer_receive(struct endpoint *endpoint, struct arrival *arrival, int timeout_ms)
{
    enum link_result result = endpoint_receive(endpoint, &arrival->message, timeout_ms);

    if (result == LINK_OK)
        arrival_classify(arrival);
    return result;
}

char *peer_explain_wait(const struct endpoint *endpoint, enum link_result result, int timeout_ms)
{
    if (result == LINK_TIMEOUT)
        return g_strdup_printf("timed out: no reply within %d ms", timeout_ms);
    return endpoint_cause(endpoint, result);
}

void peer_warn(struct endpoint *endpoint, const char *format, ...)
{
    va_list arguments;

    if (endpoint->warnings >= MAX_WARNINGS)
        return;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    say("%s: %s%s", address_format(&endpoint->peer).text, text,
        ++endpoint->warnings == MAX_WARNINGS ? " (further messages about this peer are suppressed)" : "");
}

bool peer_lost_datagram(struct endpoint *endpoint, enum link_result result)
{
    if (endpoint_is_reliable(endpoint) || (result != LINK_BAD_FRAME && result != LINK_TOO_LARGE))
        return false;
    peer_warn(endpoint, "dropped a datagram: %s", link_result_text(result));
    return true;
}

void peer_explain_end(struct connection *connection, enum link_result result)
{
    const struct link *link = &connection->link;
    bool left = result == LINK_PEER_GONE && link_unread(link) == 0 &&
                (link->error == 0 || link->error == ECONNRESET || link->error == EPIPE);

    if (left || result == LINK_OK || result == LINK_CANCELLED)
        return;

    g_autofree char *cause = connection_cause(link, result);
    say("%s: closing: %s", address_format(&link->peer).text, cause);
}

void peer_discard(struct endpoint *endpoint, const struct arrival *arrival)
{
    peer_warn(endpoint, "discarded a reply to XID 0x%08x: %s", arrival->message.xid, arrival->why);
}

GByteArray *peer_answer(struct endpoint *endpoint, const struct arrival *arrival, uint32_t grant)
{
    const struct rdm1_message *m = &arrival->message;
    GByteArray *answer = rpcrdma_answer(arrival, grant);
    const char *done = !answer                         ? "dropped"
                       : m->version == RPCRDMA_VERSION ? "sent ERR_CHUNK for"
                                                       : "sent ERR_VERS for";

    if (arrival->kind != ARRIVAL_CALL)
        peer_warn(endpoint, "%s XID 0x%08x: %s", done, m->xid,
                  arrival->why[0] ? arrival->why : "it answers no pending call");
    return answer;
}
