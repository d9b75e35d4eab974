/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "endpoint.h"

#include "core/codec/decode.h"
#include "core/codec/encoding.h"
#include "deadline.h"

enum {
    /*
     * When a name has several addresses, each gets this long to connect in the first round, and twice as long
     * in each later round.
     */
    FIRST_TURN_MS = 100,
    MAX_DOUBLINGS = 5,
};

char *endpoint_unavailable_reason(const struct endpoint_ops *ops)
{
    return ops->unavailable_reason ? ops->unavailable_reason() : NULL;
}

struct endpoint *endpoint_new(const struct endpoint_config *config)
{
    struct endpoint *endpoint = g_malloc0(config->ops->size);

    endpoint->config = *config;
    return endpoint;
}

void endpoint_free(struct endpoint *endpoint)
{
    if (endpoint)
        endpoint_close(endpoint);
    g_free(endpoint);
}

/* The failed attempt to connect that the error message describes. */
struct attempt {
    enum link_result result;
    const union link_address *address;
    char *cause;
};

static enum link_result attempt_once(struct endpoint *e, const union link_address *address, int64_t deadline,
                                     struct attempt *reported)
{
    *e = (struct endpoint){e->config, .peer = *address, .events = e->events};

    enum link_result result = e->config.ops->connect(e, address, deadline);
    e->open = result == LINK_OK;
    if (e->open)
        return result;
    /* An attempt that the deadline cut short is less informative than an earlier one that got an answer. */
    if (result != LINK_TIMEOUT || !reported->cause || reported->result == LINK_FAILED) {
        g_free(reported->cause);
        *reported = (struct attempt){result, address, endpoint_cause(e, result)};
    }
    e->config.ops->close(e);
    return result;
}

static bool is_final(enum link_result result, const struct endpoint_attempts *attempts)
{
    return result == LINK_FAILED || (result == LINK_BROKEN && !attempts->after_any_failure);
}

enum link_result endpoint_connect(struct endpoint *e, const struct endpoint_attempts *attempts,
                                  char **failure)
{
    const GArray *addresses = e->config.addresses;
    /* UDP has no handshake to show which address works, so use the first. */
    guint choices = e->config.udp ? 1 : addresses->len, final_failures = 0;
    struct attempt reported = {.result = LINK_TIMEOUT};
    enum link_result result = LINK_TIMEOUT;

    /* An unusable address, such as IPv6 on a host without it, does not stop the attempts on the others. */
    for (guint turn = 0;; turn++) {
        int64_t turn_ends = deadline_in(FIRST_TURN_MS << MIN(turn / choices, MAX_DOUBLINGS));

        result =
            attempt_once(e, &g_array_index(addresses, union link_address, turn % choices),
                         choices == 1 ? attempts->deadline : MIN(attempts->deadline, turn_ends), &reported);
        final_failures = is_final(result, attempts) ? final_failures + 1 : 0;
        if (result == LINK_OK || result == LINK_CANCELLED || final_failures == choices ||
            (attempts->give_up && attempts->give_up(attempts->context)))
            break;
        if (!deadline_sleep(e->config.cancel_fd,
                            MIN(attempts->deadline, deadline_in(e->config.ops->retry_ms))))
            result = LINK_CANCELLED;
        if (result == LINK_CANCELLED || clock_now() >= attempts->deadline)
            break;
    }

    g_autofree char *cause = reported.cause;
    if (result == LINK_OK || result == LINK_CANCELLED)
        return result;
    if (clock_now() >= attempts->deadline && final_failures < choices)
        *failure = g_strdup_printf("cannot connect to %s within %d ms: %s",
                                   address_format(reported.address).text, attempts->timeout_ms, cause);
    else
        *failure = g_strdup_printf("cannot connect to %s: %s", address_format(reported.address).text, cause);
    return result == LINK_FAILED && final_failures < choices ? LINK_TIMEOUT : result;
}

static struct rdm1_endpoint end_of(const union link_address *address)
{
    bool v4 = address->any.sa_family == AF_INET;
    struct rdm1_endpoint end;

    rdm1_endpoint_set(&end, v4 ? RDM1_IPV4 : RDM1_IPV6,
                      v4 ? (const uint8_t *)&address->v4.sin_addr : address->v6.sin6_addr.s6_addr);
    end.port = ntohs(socket_address_port(address));
    return end;
}

void endpoint_observe(struct endpoint *e, const struct rdm1_event_sink *sink)
{
    struct rdm1_connection *connection =
        rdm1_connection_new(e->transport, &(struct rdm1_ends){{end_of(&e->local), end_of(&e->peer)}});

    connection->client = e->accepted ? ENDPOINT_PEER : ENDPOINT_LOCAL;
    connection->set_up = e->set_up;
    events_begin(&e->events, sink, connection);
}

void endpoint_record(struct endpoint *e, struct recording *recording)
{
    if (recording && e->config.ops->record)
        e->config.ops->record(e, recording);
}

void endpoint_finish(struct endpoint *e)
{
    if (e->config.ops->finish)
        e->config.ops->finish(e);
}

void endpoint_close(struct endpoint *e)
{
    if (!e->open)
        return;
    e->open = false;
    e->config.ops->close(e);
    events_end(&e->events);
}

/* Decodes a message. Returns true if the message is in a different encoding from the connection's. */
static bool decode(struct endpoint *e, struct rdm1_message *message, const uint8_t *bytes, size_t size)
{
    if (endpoint_can(e, ENDPOINT_FRAMES))
        return rdm1_decode_detect(message, bytes, (uint32_t)size, (uint32_t)size, &e->encoding);
    rdm1_decode(message, bytes, (uint32_t)size, (uint32_t)size, RDM1_XDR);
    return false;
}

static void note_sent(struct endpoint *e, const GByteArray *bytes, uint32_t later_messages)
{
    struct rdm1_message message;

    if (!e->events.connection)
        return;

    bool mixed = decode(e, &message, bytes->data, bytes->len);
    events_message(&e->events, ENDPOINT_LOCAL, &(struct rdm1_send){&message, .mixed = mixed}, e->encoding,
                   later_messages);
}

enum link_result endpoint_send(struct endpoint *e, GByteArray *const *messages, size_t count, int timeout_ms)
{
    e->sent_at = clock_now();

    enum link_result result = e->config.ops->send(e, messages, count, timeout_ms);
    for (size_t i = 0; i < count && (result == LINK_OK || result == LINK_UNFINISHED); i++)
        note_sent(e, messages[i], (uint32_t)(count - 1 - i));
    return result;
}

enum link_result endpoint_send_bytes(struct endpoint *e, const uint8_t *bytes, size_t size,
                                     const GByteArray *completed, int timeout_ms)
{
    enum link_result result = e->config.ops->send_bytes(e, bytes, size, timeout_ms);

    if (result == LINK_OK && completed)
        note_sent(e, completed, 0);
    return result;
}

enum link_result endpoint_receive(struct endpoint *e, struct rdm1_message *message, int timeout_ms)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    enum link_result result = e->config.ops->receive(e, &bytes, &size, timeout_ms);

    if (result != LINK_OK)
        return result;

    bool mixed = decode(e, message, bytes, size);
    events_message(&e->events, ENDPOINT_PEER, &(struct rdm1_send){message, .mixed = mixed}, e->encoding, 0);
    return LINK_OK;
}

enum link_result endpoint_wait(struct endpoint *e, bool to_send, int64_t deadline)
{
    return e->config.ops->wait(e, to_send, deadline);
}

enum link_result endpoint_expose(struct endpoint *e, void *memory, uint32_t size, enum endpoint_access access,
                                 struct rdm1_segment *segment)
{
    return e->config.ops->expose(e, memory, size, access, segment);
}

void endpoint_revoke(struct endpoint *e, uint32_t handle)
{
    if (e->open && e->config.ops->revoke)
        e->config.ops->revoke(e, handle);
}

char *endpoint_cause(const struct endpoint *e, enum link_result result)
{
    return e->config.ops->cause(e, result);
}
