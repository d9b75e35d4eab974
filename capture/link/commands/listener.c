/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "listener.h"

#include <sys/resource.h>

#include "cli/messages.h"
#include "cli/signals.h"
#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"
#include "link/endpoint/socket/udp_peers.h"

enum {
    TICK_MS = 250
};

struct listener {
    const struct run *run;
    listener_handler *handler;
    unsigned limit, running;
    GAsyncQueue *ended; /* of struct session */
    int64_t quiet_until;
};

struct session {
    struct listener *listener;
    struct connection connection;
    GThread *thread;
};

static void *run_session(void *data)
{
    struct session *session = data;
    struct listener *listener = session->listener;

    if (listener->run->options.rdm1_sides & SIDE_LISTEN)
        endpoint_record(&session->connection.endpoint, listener->run->recording);
    listener->handler(listener->run, &session->connection);
    /*
     * Queue the session for reap() first, so that it stops counting against the limit before the peer sees
     * the close.
     */
    g_async_queue_push(listener->ended, session);
    endpoint_close(&session->connection.endpoint);
    return NULL;
}

static void reap(struct listener *listener, bool all)
{
    while (listener->running > 0) {
        struct session *session =
            all ? g_async_queue_pop(listener->ended) : g_async_queue_try_pop(listener->ended);
        if (!session)
            break;
        g_thread_join(session->thread);
        g_free(session);
        listener->running--;
    }
}

/* Prints why a connection is refused, at most once a second. */
static void print_refusal(struct listener *listener, const char *cause)
{
    if (clock_now() < listener->quiet_until)
        return;
    listener->quiet_until = clock_now() + SECOND_NS;
    say("refusing a connection: %s", cause);
}

static void accept_next(struct listener *listener, const struct link *bound)
{
    struct session *session = g_new0(struct session, 1);
    struct link *link = &session->connection.link;
    g_autofree char *cause = NULL;
    g_autoptr(GError) error = NULL;

    session->connection.endpoint.config = run_endpoint_config(listener->run, SIDE_LISTEN);

    enum link_result result = connection_accept(&session->connection, bound, TICK_MS);
    reap(listener, false);
    session->listener = listener;
    if (result == LINK_OK && listener->running >= listener->limit) {
        cause = g_strdup_printf("the limit is %d at once (--max-connections)",
                                listener->run->options.max_connections);
    } else if (result == LINK_OK) {
        session->thread = g_thread_try_new("session", run_session, session, &error);
        if (session->thread) {
            listener->running++;
            return;
        }
        cause = g_strdup(error->message);
    } else if (result != LINK_TIMEOUT && result != LINK_CANCELLED) {
        cause = connection_cause(link, result);
        /* When descriptors or memory have run out, an immediate retry would spin. */
        socket_pause(link, DEADLINE_NEVER);
    }
    if (cause)
        print_refusal(listener, cause);
    endpoint_close(&session->connection.endpoint);
    g_free(session);
}

static void allow_all_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void accept_all(const struct run *run, listener_handler *handler, struct link *bound)
{
    struct link_config *config = &bound->config;
    struct listener listener = {run, handler, (unsigned)run->options.max_connections, 0, g_async_queue_new(),
                                0};

    if (config->ops == &udp_peers_ops) {
        config->context = udp_peers_new(listener.limit);
        /* udp_peers enforces the limit; the extra room is for the threads of expired peers. */
        listener.limit *= 2;
    }
    while (!signals_stop_asked())
        accept_next(&listener, bound);
    reap(&listener, true);
    g_clear_pointer(&config->context, udp_peers_free);
    g_async_queue_unref(listener.ended);
}

/* A bridge that connects to its own address would accept its own connections until it reached its limit. */
static bool connects_to_itself(const struct run *run, const struct link *bound)
{
    if (!run->remote || (run->options.udp && run->options.rdm1_sides != SIDE_BOTH))
        return false;
    return socket_address_equal(&bound->local, &g_array_index(run->remote, union link_address, 0));
}

bool listener_bind(struct run *run, struct link *bound, const struct link_config *config)
{
    enum link_result result = link_listen(bound, config);

    if (result != LINK_OK) {
        g_autofree char *cause = connection_cause(bound, result);
        say("cannot listen on %s: %s", address_format(&config->address).text, cause);
        return false;
    }
    if (connects_to_itself(run, bound)) {
        say("--listen and --connect are the same address");
        return false;
    }
    if (!run_record(run))
        return false;
    connection_warn_small_buffers(bound);
    say("listening on %s%s", address_format(&bound->local).text, link_is_stream(bound) ? "" : " (UDP)");
    return true;
}

bool listener_run(struct run *run, listener_handler *handler)
{
    struct endpoint_config side = run_endpoint_config(run, SIDE_LISTEN);
    struct link_config config = connection_listener_config(&side);
    struct link bound;

    if (config.ops == &link_udp)
        config.ops = &udp_peers_ops;
    allow_all_descriptors();

    bool ready = listener_bind(run, &bound, &config);
    if (ready)
        accept_all(run, handler, &bound);
    link_close(&bound);
    return ready;
}
