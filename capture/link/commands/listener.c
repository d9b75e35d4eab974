/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "listener.h"

#include <sys/resource.h>

#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"
#include "link/endpoint/socket/udp_peers.h"
#include "link/process.h"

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

static void *attend(void *data)
{
    struct session *session = data;
    struct listener *listener = session->listener;

    connection_record(&session->connection, listener->run);
    listener->handler(listener->run, &session->connection);
    /* Its place is free before the peer can see the close; reap waits for the rest. */
    g_async_queue_push(listener->ended, session);
    connection_close(&session->connection);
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

/* At most once a second, however many are turned away. */
static void turn_away(struct listener *listener, const char *cause)
{
    if (clock_now() < listener->quiet_until)
        return;
    listener->quiet_until = clock_now() + SECOND_NS;
    say("refusing a connection: %s", cause);
}

static void accept_next(struct listener *listener, const struct link_config *config)
{
    struct session *session = g_new0(struct session, 1);
    struct link *link = &session->connection.link;
    enum link_result result = connection_open(&session->connection, listener->run, config);
    g_autofree char *cause = NULL;
    g_autoptr(GError) error = NULL;

    reap(listener, false);
    session->listener = listener;
    if (result == LINK_OK && listener->running >= listener->limit) {
        cause = g_strdup_printf("the limit is %d at once (--max-connections)",
                                listener->run->options.max_connections);
    } else if (result == LINK_OK) {
        session->thread = g_thread_try_new("session", attend, session, &error);
        if (session->thread) {
            listener->running++;
            return;
        }
        cause = g_strdup(error->message);
    } else if (result != LINK_TIMEOUT && result != LINK_CANCELLED) {
        cause = connection_cause(link, result);
        socket_pause(link, DEADLINE_NEVER); /* out of descriptors or memory: trying at once would spin */
    }
    if (cause)
        turn_away(listener, cause);
    connection_close(&session->connection);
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

static void accept_all(const struct run *run, listener_handler *handler, struct link_config *config)
{
    struct listener listener = {run, handler, (unsigned)run->options.max_connections, 0, g_async_queue_new(),
                                0};

    if (config->ops == &udp_peers_ops) {
        config->context = udp_peers_new(listener.limit);
        listener.limit *= 2; /* the peers have their own count; these are the forgotten ones, still ending */
    }
    while (!stop_requested())
        accept_next(&listener, config);
    reap(&listener, true);
    g_clear_pointer(&config->context, udp_peers_free);
    g_async_queue_unref(listener.ended);
}

/* Such a bridge would accept its own connections until it reached its limit. */
static bool dials_itself(const struct run *run, const struct link *bound)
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
    if (dials_itself(run, bound)) {
        say("--listen and --connect are the same address");
        return false;
    }
    if (!run_record(run))
        return false;
    connection_report_buffers(bound);
    say("listening on %s%s", address_format(&bound->local).text, link_is_stream(bound) ? "" : " (UDP)");
    return true;
}

bool listener_run(struct run *run, listener_handler *handler)
{
    struct link_config config = connection_config(run, SIDE_LISTEN);
    struct link bound;

    if (config.ops == &link_udp)
        config.ops = &udp_peers_ops;
    allow_all_descriptors();

    bool ready = listener_bind(run, &bound, &config);
    if (ready) {
        config.listener = &bound;
        config.connect_timeout_ms = TICK_MS;
        accept_all(run, handler, &config);
    }
    link_close(&bound);
    return ready;
}
