/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "requester.h"

#include "link/endpoint/deadline.h"
#include "link/process.h"
#include "link/rpc/null.h"

enum {
    FIRST_PAUSE_MS = 20
};

struct draft requester_call_as(const struct trial *t, uint32_t xid, size_t size)
{
    struct draft d = options_call(&t->run->options, xid, size);

    d.header.credit = REQUESTED_CREDITS;
    return d;
}

struct draft requester_call(struct trial *t)
{
    return requester_call_as(t, t->next_xid++, 0);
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
           (status == RDM1_RPC_GARBAGE_ARGS ? GOT_GARBAGE_ARGS : 0);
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

static unsigned judge(struct trial *t, unsigned got, uint32_t xid, unsigned passing)
{
    if ((got & ~(unsigned)(GOT_CLOSE | GOT_SILENCE)) && t->arrival.message.xid != xid)
        trial_conclude(t, RESULT_FAIL, "%s, where XID 0x%08x was awaited", t->received, xid);
    return trial_require(t, got & passing) ? got : 0;
}

unsigned requester_expect(struct trial *t, uint32_t xid, unsigned passing)
{
    return judge(t, requester_await(t, trial_timeout(t)), xid, passing);
}

unsigned requester_ask(struct trial *t, const char *what, struct draft *draft, unsigned passing)
{
    trial_send_draft(t, what, draft);
    return requester_expect(t, draft->header.xid, passing);
}

/* Waits briefly for the server's close too: it may serve one connection at a time, or have more to say. */
static void hang_up(struct trial *t)
{
    if (t->analyser.engine && link_finish(&t->connection.link) == LINK_OK &&
        next_answer(t, trial_quiet(t)) == EVENT_MESSAGE)
        trial_conclude(t, RESULT_FAIL, "one answer too many: %s", t->received);
    trial_close(t);
}

void requester_abandon(struct trial *t)
{
    struct outcome kept = trial_take_outcome(t);

    hang_up(t);
    g_free(t->outcome.received);
    t->outcome = kept;
}

static bool dial(struct trial *t, int64_t deadline)
{
    if (t->connection.link.state == LINK_OPEN || connection_dial(&t->connection, t->run, deadline))
        return true;
    trial_close(t);
    t->received_frame = 0;
    g_snprintf(t->received, sizeof t->received, "none was accepted within %d ms",
               t->run->options.connect_timeout_ms);
    return false;
}

/* Opens a connection and makes the healthy call. False when nothing answers; t->received says why. */
static bool greet(struct trial *t)
{
    int64_t give_up = trial_timeout(t);

    for (int pause = FIRST_PAUSE_MS; dial(t, deadline_in(t->run->options.connect_timeout_ms)); pause *= 2) {
        struct draft d = requester_call(t);
        trial_attach(t);
        t->connection.settled = d.encoding;
        trial_send_draft(t, "a healthy NULL call, the first of its connection", &d);

        unsigned got = requester_await(t, trial_timeout(t));
        /* A server for one client may turn the next away until it has cleared up after the last. */
        if (got != GOT_CLOSE || t->connections == 1 || deadline_left_ms(give_up) / 2 < pause) {
            if (judge(t, got, d.header.xid, GOT_REPLY))
                t->grant = t->arrival.message.credit;
            else
                t->outcome.always_must = true;
            return got != GOT_CLOSE && got != GOT_SILENCE;
        }
        trial_close(t);
        trial_pause(t, pause);
    }
    return false;
}

/* The healthy call on the next connection also shows whether the server survived the last one. */
static void check_alive(struct trial *t, struct outcome *outcome)
{
    if (greet(t))
        return;
    outcome_append(outcome, "a crash: the server answers no new connection (%s)", t->received);
    outcome->result = RESULT_FAIL;
    outcome->crashed = outcome->always_must = true;
}

/* Even a step that passed keeps its frame, since it may turn out to have crashed the server. */
static struct outcome close_step(struct trial *t)
{
    hang_up(t);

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
        g_free(t->outcome.received);
        t->outcome = step;
    } else {
        g_free(step.received);
    }
    return !trial_failed(t);
}

void requester_begin(struct trial *t)
{
    t->next_xid = rpc_first_xid();
    if (!dial(t, t->run->connect_deadline))
        t->stop = g_strdup("no server accepted a connection");
    else if (!run_record(t->run))
        t->stop = g_strdup("the recording could not be opened");
}

struct outcome requester_test(struct trial *t, const struct test_case *test)
{
    /* Every later case has had its healthy call from the one before it. */
    if (t->connections == 0 && !greet(t))
        t->outcome.crashed = true;
    if (!trial_failed(t))
        test->run(t);

    struct outcome outcome = close_step(t);
    if (!outcome.crashed && !(test->basic && outcome.result == RESULT_FAIL) && !stop_requested())
        check_alive(t, &outcome);
    return outcome;
}

void requester_end(struct trial *t)
{
    hang_up(t);
}
