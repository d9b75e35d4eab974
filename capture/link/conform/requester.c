/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "requester.h"

#include "cli/messages.h"
#include "cli/signals.h"
#include "link/endpoint/deadline.h"
#include "link/rpc/null.h"
#include "server_command.h"

enum {
    FIRST_PAUSE_MS = 20,
    /* How long to look for a server that is already listening before COMMAND has run. */
    EXISTING_SERVER_MS = 250,
};

struct draft requester_call_as(const struct trial *t, uint32_t xid, size_t size)
{
    struct draft d = options_call(&t->run->options, xid, size);

    d.header.credit = REQUESTED_CREDITS;
    return d;
}

struct draft requester_call(struct trial *t)
{
    return requester_call_as(t, t->requester->next_xid++, 0);
}

static unsigned reaction_of(const struct arrival *arrival)
{
    const struct rdm1_message *m = &arrival->message;
    enum rdm1_rpc_status status = arrival_status(arrival);

    if (arrival->kind == ARRIVAL_ERROR)
        return m->error_code == ERR_VERS ? GOT_ERR_VERS : GOT_ERR_CHUNK;
    if (m->status != RDM1_WHOLE || m->proc > RDMA_NOMSG)
        return 0;
    if (m->proc == RDMA_NOMSG)
        return m->reply.bytes > 0 ? GOT_LONG_REPLY : 0;
    return GOT_RDMA_MSG | (status != RDM1_RPC_NO_STATUS ? GOT_REPLY : 0) |
           (status == RDM1_RPC_GARBAGE_ARGS || arrival_is_garbage_args_without_verifier(arrival)
                ? GOT_GARBAGE_ARGS
                : 0);
}

static enum event next_answer(struct trial *t, int64_t deadline)
{
    enum event event = trial_next(t, deadline);

    while (event == EVENT_MESSAGE && (t->arrival.kind == ARRIVAL_CALL || t->arrival.kind == ARRIVAL_BAD_CALL))
        event = trial_next(t, deadline);
    return event;
}

unsigned requester_await(struct trial *t, int64_t deadline)
{
    enum event event = next_answer(t, deadline);

    if (event == EVENT_MESSAGE)
        return reaction_of(&t->arrival);
    return event == EVENT_CLOSE ? GOT_CLOSE : event == EVENT_SILENCE ? GOT_SILENCE : 0;
}

unsigned requester_judge(struct trial *t, unsigned got, uint32_t xid, unsigned passing)
{
    if ((got & ~(unsigned)(GOT_CLOSE | GOT_SILENCE)) && t->arrival.message.xid != xid)
        trial_conclude(t, RESULT_FAIL, "%s, where XID 0x%08x was expected", t->received, xid);
    return trial_require(t, got & passing) ? got : 0;
}

unsigned requester_expect(struct trial *t, uint32_t xid, unsigned passing)
{
    return requester_judge(t, requester_await(t, trial_timeout(t)), xid, passing);
}

unsigned requester_ask(struct trial *t, const char *what, struct draft *draft, unsigned passing)
{
    trial_send_draft(t, what, draft);
    return requester_expect(t, draft->header.xid, passing);
}

/*
 * Closes the connection after a short wait, which catches a server that answers a call twice. Over TCP the
 * server's own close ends the wait, and shows that a single-client server is free again.
 */
static void close_after_pause(struct trial *t)
{
    if (t->analyser.analysis) {
        endpoint_finish(t->endpoint);
        if (next_answer(t, trial_quiet(t)) == EVENT_MESSAGE)
            trial_conclude(t, RESULT_FAIL, "one answer too many: %s", t->received);
    }
    trial_close(t);
}

void requester_abandon(struct trial *t)
{
    struct outcome kept = trial_take_outcome(t);

    close_after_pause(t);
    outcome_clear(&t->outcome);
    t->outcome = kept;
}

static bool command_failed(void *trial)
{
    return server_command_failed(((struct trial *)trial)->requester->command);
}

static bool connect_to_server(struct trial *t, int64_t deadline)
{
    int timeout_ms = t->run->options.connect_timeout_ms;
    struct endpoint_attempts attempts = {deadline, timeout_ms, true, command_failed, t};
    g_autofree char *failure = NULL;
    enum link_result result =
        t->endpoint->open ? LINK_OK : endpoint_connect(t->endpoint, &attempts, &failure);

    if (result == LINK_OK)
        return true;
    if (result == LINK_FAILED)
        trial_abort(t, "%s", failure);
    else if (failure && !command_failed(t))
        say("%s", failure);
    t->received_frame = 0;
    g_snprintf(t->received, sizeof t->received, "no connection was accepted within %d ms", timeout_ms);
    return false;
}

/*
 * Opens a connection and sends its first valid call. Returns false, with the reason in t->received, if no
 * answer arrives.
 */
static bool open_connection(struct trial *t)
{
    int64_t give_up = trial_timeout(t);

    for (int pause = FIRST_PAUSE_MS; connect_to_server(t, deadline_in(t->run->options.connect_timeout_ms));
         pause *= 2) {
        struct draft d = requester_call(t);
        trial_attach(t);
        t->endpoint->encoding = d.encoding;
        trial_send_draft(t, "a valid NULL call, the first of its connection", &d);

        unsigned got = requester_await(t, trial_timeout(t));
        /*
         * A server that takes one client at a time may close new connections until it has cleaned up the last
         * one.
         */
        if (got != GOT_CLOSE || t->connections == 1 || deadline_left_ms(give_up) / 2 < pause) {
            if (requester_judge(t, got, d.header.xid, GOT_REPLY)) {
                t->requester->grant = t->arrival.message.credit;
                t->requester->first_call_status = arrival_status(&t->arrival);
            } else {
                t->outcome.always_must = true;
            }
            return got != GOT_CLOSE && got != GOT_SILENCE;
        }
        trial_close(t);
        trial_pause(t, pause);
    }
    return false;
}

/*
 * Opens the next connection. Its first valid call also shows whether the server survived the previous case.
 */
static void check_alive(struct trial *t, struct outcome *outcome)
{
    bool answered = open_connection(t), died = command_failed(t);

    if ((answered && !died) || t->aborted)
        return;
    /* If COMMAND has died, its exit status says more, and server_command_note_crash adds that. */
    if (!died)
        outcome_append(outcome, "a crash: the server answers no new connection (%s)", t->received);
    outcome->result = RESULT_FAIL;
    outcome->crashed = outcome->always_must = true;
}

/*
 * Closes the connection, and returns the step's outcome. The outcome keeps its frame number even if the step
 * passed, since the step may turn out to have crashed the server.
 */
static struct outcome close_step(struct trial *t)
{
    close_after_pause(t);

    struct outcome outcome = trial_take_outcome(t);
    if (outcome.result != RESULT_FAIL && t->run->recording)
        outcome.sent_frame = t->sent_frame;
    return outcome;
}

bool requester_reconnect(struct trial *t)
{
    struct outcome step = close_step(t);

    if (step.result != RESULT_FAIL) {
        step.sent = t->sent;
        check_alive(t, &step);
    }
    if (step.result == RESULT_FAIL) {
        outcome_clear(&t->outcome);
        t->outcome = step;
    } else {
        outcome_clear(&step);
    }
    return !trial_is_over(t);
}

static bool give_up_at_once(void *context G_GNUC_UNUSED)
{
    return true;
}

/* If another server already listens on the address, conform would test it instead of COMMAND's server. */
static bool address_is_taken(struct trial *t)
{
    struct endpoint_attempts attempts = {deadline_in(EXISTING_SERVER_MS), EXISTING_SERVER_MS,
                                         .give_up = give_up_at_once};
    g_autofree char *failure = NULL;
    bool taken = endpoint_connect(t->endpoint, &attempts, &failure) == LINK_OK;

    endpoint_close(t->endpoint);
    return taken;
}

static bool start_command(struct trial *t)
{
    if (address_is_taken(t))
        trial_abort(t, "a server listens on %s already, before the command has started",
                    address_format(&t->endpoint->peer).text);
    else if (!(t->requester->command = server_command_new(t->run)) ||
             !server_command_start(t->requester->command))
        trial_abort(t, "the command could not be run");
    return !t->aborted;
}

void requester_begin(struct trial *t)
{
    t->requester = g_new0(struct requester, 1);
    t->requester->next_xid = rpc_first_xid();
    if (t->run->options.command_words && !start_command(t))
        return;
    if (connect_to_server(t, t->run->connect_deadline)) {
        if (!run_record(t->run))
            trial_abort(t, "the recording could not be opened");
    } else if (command_failed(t)) {
        g_autofree char *failure = server_command_failure(t->requester->command);
        trial_abort(t, "%s before a server accepted a connection", failure);
    } else {
        trial_abort(t, "no server accepted a connection");
    }
}

static void restart(struct trial *t, const struct test_case *test, struct outcome *outcome)
{
    trial_close(t);
    outcome_clear(&t->outcome);
    server_command_note_crash(t->requester->command, outcome);
    outcome->restarted = server_command_start(t->requester->command) && open_connection(t);
    if (!outcome->restarted && !t->stop)
        t->stop = g_strdup_printf("the server could not be restarted after %s", test->name);
}

struct outcome requester_test(struct trial *t, const struct test_case *test)
{
    struct server_command *command = t->requester->command;

    /* Only the first case needs to connect here. For the others, check_alive has done so. */
    if (t->connections == 0 && !open_connection(t))
        t->outcome.crashed = true;
    if (!trial_is_over(t))
        test->run(t);

    struct outcome outcome = close_step(t);
    if (signals_stop_asked() || t->aborted)
        return outcome;
    /* No case follows the failure of a basic case, unless the server crashed and COMMAND can restart it. */
    if (!outcome.crashed && (command || !test->basic || outcome.result != RESULT_FAIL))
        check_alive(t, &outcome);
    if (outcome.crashed && command && !signals_stop_asked())
        restart(t, test, &outcome);
    return outcome;
}

void requester_clean_up(struct trial *t, void (*clean_up)(struct trial *trial))
{
    char *stop = g_steal_pointer(&t->stop);

    /* A wait on the open connection would end on an interrupt, so use a new connection. */
    trial_close(t);
    outcome_clear(&t->outcome);
    t->aborted = false;
    t->cleaning_up = true;
    t->endpoint->config.cancel_fd = NULL;
    if (!open_connection(t))
        trial_abort(t, "the server answers no new connection");
    clean_up(t);
    g_free(t->stop);
    t->stop = stop;
}

void requester_end(struct trial *t)
{
    close_after_pause(t);
    if (t->requester->command)
        t->command_summary = server_command_finish(t->requester->command);
    g_clear_pointer(&t->requester, g_free);
}
