/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "responder.h"

#include "cli/messages.h"
#include "client_exit.h"
#include "core/codec/xdr.h"
#include "link/commands/listener.h"
#include "link/endpoint/deadline.h"
#include "stderr_relay.h"

enum {
    /* How often COMMAND's status is polled while no client has connected. */
    TICK_MS = 50,
    /* The time that a client gets between SIGTERM and SIGKILL. */
    GRACE_MS = 500,
};

void call_clear(struct call *call)
{
    g_clear_pointer(&call->offer, g_free);
    g_clear_pointer(&call->answer, g_byte_array_unref);
}

enum event responder_next(struct trial *t, int64_t deadline, struct call *call)
{
    const struct arrival *arrival = &t->arrival;
    enum event event = trial_next(t, deadline);

    if (event != EVENT_MESSAGE)
        return event;
    /* conform sends no calls, so a client has no reason to send a reply or an error. */
    if (arrival->faulty || (arrival->kind != ARRIVAL_CALL && arrival->kind != ARRIVAL_BAD_CALL)) {
        trial_conclude(t, RESULT_FAIL, "a message that is not a call: %s", t->received);
        return EVENT_END;
    }
    call_clear(call);
    *call = (struct call){arrival->message.xid, rpcrdma_offer(&arrival->message), rpcrdma_answer(arrival, 1)};
    return EVENT_MESSAGE;
}

bool responder_need(struct trial *t, struct call *call)
{
    bool received = responder_next(t, trial_timeout(t), call) == EVENT_MESSAGE;

    if (!received)
        trial_conclude(t, RESULT_SKIP, "too few calls to judge: %s", t->received);
    return received;
}

void responder_answer(struct trial *t, const char *what, const struct call *call, uint32_t grant)
{
    xdr_store32(call->answer->data + RDM1_AT_CREDIT, grant);
    trial_send(t, what, &call->answer, 1);
}

static enum link_result accept_within(struct trial *t, int timeout_ms)
{
    return connection_accept(connection_of(t->endpoint), &t->responder->listener, timeout_ms);
}

/* Keeps waiting after COMMAND exits with status 0, since COMMAND may have started the client elsewhere. */
static bool await_client(struct trial *t, struct process_group *group)
{
    int timeout = t->run->options.connect_timeout_ms;
    int64_t deadline = deadline_in(timeout);
    enum link_result result = LINK_TIMEOUT;

    do {
        process_group_poll(group);
        result = accept_within(t, MIN(deadline_left_ms(deadline), TICK_MS));
    } while (result == LINK_TIMEOUT && !process_group_failed(group) && clock_now() < deadline);

    g_autofree char *cause = endpoint_cause(t->endpoint, result);
    if (result == LINK_TIMEOUT && process_group_failed(group))
        say("the command has exited, and no client connected");
    else if (result == LINK_TIMEOUT)
        say("no client connected within %d ms%s", timeout,
            group->exited ? ", and the command has exited" : "");
    else if (result == LINK_FAILED)
        say("cannot accept a connection: %s", cause);
    return result == LINK_OK;
}

/*
 * Closes the connections that the previous COMMAND left in the listen backlog, so that the next case does not
 * accept one.
 */
static void drop_waiting(struct trial *t)
{
    for (int n = 0; n < SOMAXCONN && accept_within(t, 0) == LINK_OK; n++)
        endpoint_close(t->endpoint);
}

void responder_begin(struct trial *t)
{
    struct link_config config = connection_listener_config(&t->endpoint->config);

    t->responder = g_new0(struct responder, 1);
    if (!listener_bind(t->run, &t->responder->listener, &config))
        t->stop =
            g_strdup(t->responder->listener.state == LINK_LISTENING ? "the recording could not be opened"
                                                                    : "the address could not be listened on");
    else if (t->run->options.command_words && !(t->responder->stderr_relay = stderr_relay_new()))
        t->stop = g_strdup("the command could not be run");
}

static void run_connected(struct trial *t, const struct test_case *test, struct process_group *group)
{
    const struct link *link = &connection_of(t->endpoint)->link;

    trial_attach(t);
    test->run(t);
    client_exit_await(t, group);
    if (t->run->options.command_words && !process_group_failed(group) && link->received_at == 0 &&
        !link->received_end)
        t->stop = g_strdup("the client sends nothing");
}

static bool start_command(struct trial *t, struct process_group *group)
{
    /* Discard what the previous case's COMMAND wrote to standard error. */
    g_strfreev(stderr_relay_take_tail(t->responder->stderr_relay));
    return process_group_start(group, t->run->options.command_words,
                               address_format(&t->responder->listener.local).text,
                               stderr_relay_fd(t->responder->stderr_relay));
}

struct outcome responder_test(struct trial *t, const struct test_case *test)
{
    bool has_command = t->run->options.command_words;
    struct process_group group = {0};

    t->sent = "nothing";
    t->sent_frame = 0;
    t->responder->provocation = UNPROVOKED;
    if ((!has_command || start_command(t, &group)) && await_client(t, &group)) {
        run_connected(t, test, &group);
    } else if (!process_group_crashed(&group)) {
        t->stop = g_strdup("no client connected");
        trial_conclude(t, RESULT_SKIP, "%s", t->stop);
    }

    struct outcome outcome = trial_take_outcome(t);
    client_exit_judge(t, &group, &outcome);
    trial_close(t);
    process_group_end(&group, GRACE_MS);
    if (has_command)
        drop_waiting(t);
    return outcome;
}

void responder_end(struct trial *t)
{
    link_close(&t->responder->listener);
    g_clear_pointer(&t->responder->stderr_relay, stderr_relay_free);
    g_clear_pointer(&t->responder, g_free);
}
