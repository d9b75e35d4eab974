/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fault.h"

#include "cli/messages.h"
#include "cli/signals.h"
#include "core/codec/frame.h"
#include "fault_table.h"
#include "link/endpoint/deadline.h"
#include "link/rpc/null.h"

#define NO_CONNECTION "accepts no connection"

enum {
    /* This many calls fit in one TCP segment on loopback, so no capture can show a reply between them. */
    MAX_OVERRUN_BURST = 256,
    /* The replies to this many calls fit in the socket buffers while the burst is being sent. */
    MAX_BURST = 4096,
    MAX_PRINTED = 4,
    /* The time that a server gets to close the connection, or to die, before the next call. */
    REACTION_MS = 250,
    /* A UDP server counts as dead after this many calls without an answer. */
    UDP_TRIES = 3,
    RETRY_MS = 50,
    /* The size of the call for inline_too_large: twice Linux's inline threshold. */
    LARGE_CALL = 8192,
};

struct fault_test {
    const struct run *run;
    struct connection *connection;
    uint32_t next_xid, grant;
    unsigned printed;
    bool responded; /* the server has responded to a valid call after the fault */
};

static void append_valid_call(GByteArray *out, const struct options *options, uint32_t xid)
{
    struct draft d = options_call(options, xid, 0);

    draft_emit(out, &d);
}

/* Appends the RDM1 frames of the fault. A credit fault is `calls` valid calls, with XIDs from `xid` up. */
static void append_fault(GByteArray *out, const struct options *options, uint32_t xid, uint32_t calls)
{
    enum rdm1_rule_id rule = options->fault;
    int size = rule != RULE_INLINE_TOO_LARGE ? 0 : options->size > 0 ? options->size : LARGE_CALL;
    struct draft d = options_call(options, xid + calls - 1, (size_t)size);

    for (uint32_t i = 0; i + 1 < calls; i++)
        append_valid_call(out, options, xid + i);
    if (rule == RULE_DUPLICATE_XID || rule == RULE_ERROR_FROM_REQUESTER)
        append_valid_call(out, options, xid);
    draft_break_rule(&d, rule);
    draft_emit(out, &d);
}

static void print_arrival(struct fault_test *t, const struct arrival *arrival)
{
    const struct options *o = &t->run->options;

    if (t->printed++ >= MAX_PRINTED)
        return;

    bool refused = arrival->kind == ARRIVAL_REPLY && arrival_status(arrival) != RDM1_RPC_SUCCESS;
    g_autofree char *text = refused ? refusal_describe(rdm1_payload(&arrival->message), (uint32_t)o->program,
                                                       (uint32_t)o->program_version)
                                    : arrival_describe(arrival);
    fprintf(t->run->report, "server: XID 0x%08x: %s%s, grants %u\n", arrival->message.xid,
            refused ? "reply, " : "", text, arrival->message.credit);
}

/*
 * Waits for the answers to `count` consecutive XIDs starting at `xid`. Prints every message received, except
 * a SUCCESS reply to a valid call. Returns LINK_INVALID if the server refused a valid call.
 */
static enum link_result await(struct fault_test *t, uint32_t xid, uint32_t count, bool valid)
{
    int64_t deadline = deadline_in(t->run->options.timeout_ms);

    for (uint32_t left = count; left > 0;) {
        struct arrival arrival;
        enum link_result result =
            peer_receive(&t->connection->endpoint, &arrival, deadline_left_ms(deadline));
        if (result != LINK_OK)
            return result;

        bool awaited = arrival_may_answer(&arrival) && arrival.message.xid - xid < count;
        bool success = arrival.kind == ARRIVAL_REPLY && arrival_status(&arrival) == RDM1_RPC_SUCCESS;
        if (!awaited || !valid || !success)
            print_arrival(t, &arrival);
        if (awaited && valid && !success)
            return LINK_INVALID;
        if (awaited) {
            t->grant = MAX(arrival.message.credit, 1);
            left--;
        } else if (clock_now() >= deadline) {
            return LINK_TIMEOUT;
        }
    }
    return LINK_OK;
}

/*
 * Prints the messages that the server sends within REACTION_MS. Returns LINK_OK if the connection is still
 * open then.
 */
static enum link_result await_silence(struct fault_test *t)
{
    int64_t deadline = deadline_in(MIN(REACTION_MS, t->run->options.timeout_ms));
    enum link_result result = LINK_OK;

    while (result == LINK_OK && clock_now() < deadline) {
        struct arrival arrival;
        result = peer_receive(&t->connection->endpoint, &arrival, deadline_left_ms(deadline));
        if (result == LINK_OK)
            print_arrival(t, &arrival);
    }
    return result == LINK_TIMEOUT ? LINK_OK : result;
}

static bool is_response(enum link_result result)
{
    return result == LINK_OK || result == LINK_INVALID;
}

/*
 * Sends RDM1 frames. Over TCP they all go in one write, so that the server cannot answer the first before it
 * has received the last.
 */
static enum link_result transmit(struct fault_test *t, const GByteArray *bytes)
{
    int timeout = MAX(t->run->options.timeout_ms, connection_send_timeout(t->connection));
    struct link *link = &t->connection->link;
    enum link_result result = LINK_OK;

    for (size_t at = 0, size = 0; result == LINK_OK && at < bytes->len; at += size) {
        uint32_t length = 0;
        size = bytes->len - at;
        if (!link_is_stream(link) &&
            rdm1_prefix_read(bytes->data + at, size, (uint32_t)size, &length) == RDM1_PREFIX_OK)
            size = RDM1_PREFIX_SIZE + (size_t)length;
        result = link_send_bytes(link, bytes->data + at, size, timeout);
    }
    return result;
}

static enum link_result exchange_valid_call(struct fault_test *t, uint32_t xid)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    append_valid_call(bytes, &t->run->options, xid);

    enum link_result result = transmit(t, bytes);
    return result == LINK_OK ? await(t, xid, 1, true) : result;
}

static char *outcome(const struct fault_test *t, enum link_result result)
{
    if (result == LINK_TIMEOUT)
        return g_strdup_printf("no answer within %d ms", t->run->options.timeout_ms);
    if (is_response(result))
        return g_strdup(result == LINK_OK ? "answered" : "refused");
    return connection_cause(&t->connection->link, result);
}

static void print_outcome(const struct fault_test *t, const char *subject, enum link_result result)
{
    g_autofree char *text = outcome(t, result);

    fprintf(t->run->report, "%s: %s\n", subject, text);
}

static bool require(const struct fault_test *t, const char *step, enum link_result result)
{
    g_autofree char *text = outcome(t, result);

    if (result != LINK_OK)
        say("%s: %s: %s", address_format(&t->connection->link.peer).text, step, text);
    return result == LINK_OK;
}

static bool reconnect_unrecorded(struct fault_test *t)
{
    endpoint_close(&t->connection->endpoint);
    t->grant = 1;
    return peer_connect(&t->connection->endpoint, t->run, deadline_in(t->run->options.connect_timeout_ms));
}

static bool reconnect(struct fault_test *t)
{
    if (!reconnect_unrecorded(t))
        return false;
    endpoint_record(&t->connection->endpoint, t->run->recording);
    return true;
}

/* Returns the number of calls that the fault needs, or 0 if the fault cannot be provoked on this server. */
static uint32_t plan_calls(struct fault_test *t)
{
    enum rdm1_rule_id rule = t->run->options.fault;

    /* A new connection starts with one credit, whatever the server grants later. */
    if (rule == RULE_CREDIT_OVERRUN)
        return t->grant < MAX_OVERRUN_BURST || reconnect(t) ? t->grant + 1 : 0;
    if (rule == RULE_CREDIT_STARVED && t->grant > MAX_BURST) {
        say("the server grants %u credits; this fault can use up at most %d", t->grant, MAX_BURST);
        return 0;
    }
    return rule == RULE_CREDIT_STARVED ? t->grant : 1;
}

static void call_after_fault(struct fault_test *t, const char *subject, uint32_t xid)
{
    enum link_result result = exchange_valid_call(t, xid);

    print_outcome(t, subject, result);
    t->responded = is_response(result);
}

static void watch_reaction(struct fault_test *t, uint32_t xid, uint32_t calls)
{
    enum rdm1_rule_id rule = t->run->options.fault;
    bool broken = faults[rule].then == THEN_BROKEN && link_is_stream(&t->connection->link);
    enum link_result result = LINK_OK;

    if (faults[rule].then == THEN_CLOSE || faults[rule].then == THEN_RESET)
        return;
    if (faults[rule].then == THEN_ANSWER || broken)
        result = await(t, xid, calls, false);
    /*
     * A server may close the connection after a fault. Wait for that, or the next call could cross the close
     * and be recorded as unanswered.
     */
    if (result == LINK_OK)
        result = await_silence(t);
    if (t->printed > MAX_PRINTED)
        fprintf(t->run->report, "server: %u more messages\n", t->printed - MAX_PRINTED);
    t->printed = 0;
    if (result != LINK_OK)
        print_outcome(t, "server", result);
    /*
     * The unanswered message may still hold the only credit, and then the valid call would be a second fault.
     */
    if (!broken && (result == LINK_OK || (result == LINK_TIMEOUT && t->grant > calls)))
        call_after_fault(t, "a valid call afterwards", t->next_xid++);
}

static void close_and_pause(struct fault_test *t, int ms)
{
    endpoint_close(&t->connection->endpoint);
    deadline_sleep(&t->run->stop_fd, deadline_in(ms));
}

/* Prints that the server did not survive the fault. Always returns false. */
static bool print_server_died(const struct fault_test *t, const char *evidence)
{
    if (!signals_stop_asked())
        say("the server did not survive %s: it %s", rdm1_rules[t->run->options.fault].name, evidence);
    return false;
}

/*
 * Returns true if the server still answers a call on a new connection. Connecting is not enough, because the
 * kernel accepts connections even for a hung or dying server. The connection is not recorded: a busy server
 * is allowed to close it, and rdm1check would blame the server.
 */
static bool check_survival(struct fault_test *t)
{
    bool udp = t->run->options.udp;
    enum link_result result = LINK_OK;

    if (udp && t->responded)
        return true;
    close_and_pause(t, t->responded ? 0 : REACTION_MS);

    int64_t give_up = deadline_in(t->run->options.timeout_ms);
    for (unsigned tries = 1;; tries++) {
        if (!reconnect_unrecorded(t))
            return print_server_died(t, NO_CONNECTION);
        result = exchange_valid_call(t, t->next_xid++);
        /*
         * A server that takes one client at a time may close new connections until it has cleaned up the last
         * one.
         */
        if (udp ? result != LINK_TIMEOUT || tries == UDP_TRIES
                : result != LINK_PEER_GONE || clock_now() >= give_up)
            break;
        close_and_pause(t, RETRY_MS);
    }
    print_outcome(t, udp ? "a valid call from a new port" : "a valid call on a new connection", result);
    /* A server that has answered since the fault was not hung by the fault. */
    return is_response(result) || (result == LINK_TIMEOUT && t->responded) ||
           print_server_died(t, udp ? "answers no call" : "answers no new connection");
}

bool fault_run(const struct run *run, struct connection *connection)
{
    enum rdm1_rule_id rule = run->options.fault;
    struct fault_test t = {run, connection, rpc_first_xid(), .grant = 1};
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    if (!require(&t, "the valid call before the fault", exchange_valid_call(&t, t.next_xid++)))
        return false;
    fprintf(run->report, "a valid call: answered, grants %u\n", t.grant);

    uint32_t xid = t.next_xid, calls = plan_calls(&t);
    if (calls == 0)
        return false;
    t.next_xid += calls;
    append_fault(bytes, &run->options, xid, calls);
    if (!require(&t, "sending the fault", transmit(&t, bytes)))
        return false;
    if (faults[rule].then == THEN_RESET)
        link_abort(&connection->link);
    fprintf(run->report, "sent %s, XID 0x%08x: %s\n", rdm1_rules[rule].name, xid, faults[rule].what);
    fflush(run->report);
    if (rule == RULE_RESENT_CALL) {
        if (!reconnect(&t))
            return print_server_died(&t, NO_CONNECTION);
        call_after_fault(&t, "the call on the new connection", xid);
    }
    watch_reaction(&t, xid, calls);
    return !signals_stop_asked() && check_survival(&t);
}
