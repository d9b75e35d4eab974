/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fault.h"

#include "core/codec/frame.h"
#include "fault_bytes.h"
#include "fault_table.h"
#include "link/process.h"
#include "link/rpc/null.h"
#include "link/transport/deadline.h"

enum {
    /* These fit one TCP segment on loopback, so no capture can show a reply among them. */
    MAX_OVERRUN_BURST = 256,
    /* The replies to these fit the socket buffers while the burst is being sent. */
    MAX_BURST = 4096,
    MAX_TOLD = 4,
};

struct trial {
    const struct run *run;
    struct connection *connection;
    uint32_t next_xid, grant;
    unsigned told;
};

static void tell(struct trial *t, const struct arrival *arrival)
{
    if (t->told++ >= MAX_TOLD)
        return;

    g_autofree char *text = arrival_describe(arrival);
    fprintf(t->run->report, "server: XID 0x%08x: %s, grants %u\n", arrival->message.xid, text,
            arrival->message.credit);
}

/* Waits until `count` XIDs from `xid` up are answered, and tells of each message unless it is a healthy
 * reply. */
static enum link_result await(struct trial *t, uint32_t xid, uint32_t count, bool healthy)
{
    int64_t deadline = deadline_in(t->run->options.timeout_ms);

    for (uint32_t left = count; left > 0;) {
        struct arrival arrival;
        enum link_result result = connection_receive(t->connection, &arrival, deadline_left_ms(deadline));
        if (result != LINK_OK)
            return result;

        bool awaited = arrival_may_answer(&arrival) && arrival.message.xid - xid < count;
        if (!awaited || !healthy || arrival.kind != ARRIVAL_REPLY)
            tell(t, &arrival);
        if (awaited && healthy && arrival.kind != ARRIVAL_REPLY)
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

/* A stream gets it in one piece, so that the server cannot answer a part of it first. */
static enum link_result transmit(struct trial *t, const GByteArray *bytes)
{
    int timeout = MAX(t->run->options.timeout_ms, connection_patience(t->connection));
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

static enum link_result exchange_healthy(struct trial *t, uint32_t xid)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    fault_bytes_healthy(bytes, &t->run->options, xid);

    enum link_result result = transmit(t, bytes);
    return result == LINK_OK ? await(t, xid, 1, true) : result;
}

static char *outcome(const struct trial *t, enum link_result result)
{
    if (result == LINK_TIMEOUT)
        return g_strdup_printf("no answer within %d ms", t->run->options.timeout_ms);
    if (result == LINK_OK || result == LINK_INVALID)
        return g_strdup(result == LINK_OK ? "answered" : "refused");
    return connection_cause(&t->connection->link, result);
}

static void tell_outcome(const struct trial *t, const char *subject, enum link_result result)
{
    g_autofree char *text = outcome(t, result);

    fprintf(t->run->report, "%s: %s\n", subject, text);
}

static bool require(const struct trial *t, const char *step, enum link_result result)
{
    g_autofree char *text = outcome(t, result);

    if (result != LINK_OK)
        say("%s: %s: %s", address_format(&t->connection->link.peer).text, step, text);
    return result == LINK_OK;
}

static bool reconnect(struct trial *t)
{
    connection_close(t->connection);
    t->grant = 1;
    if (!connection_dial(t->connection, t->run, deadline_in(t->run->options.connect_timeout_ms)))
        return false;
    connection_record(t->connection, t->run);
    return true;
}

/* How many calls the fault takes; 0 when it cannot be made. */
static uint32_t plan_calls(struct trial *t)
{
    enum rdm1_rule_id rule = t->run->options.fault;

    if (rule == RULE_CREDIT_OVERRUN) /* a new connection has one credit, whatever the server will grant */
        return t->grant < MAX_OVERRUN_BURST || reconnect(t) ? t->grant + 1 : 0;
    if (rule == RULE_CREDIT_STARVED && t->grant > MAX_BURST) {
        say("the server grants %u credits; this fault can use up at most %d", t->grant, MAX_BURST);
        return 0;
    }
    return rule == RULE_CREDIT_STARVED ? t->grant : 1;
}

static bool watch_reaction(struct trial *t, uint32_t xid, uint32_t calls)
{
    enum rdm1_rule_id rule = t->run->options.fault;
    bool broken = faults[rule].then == THEN_BROKEN && link_is_stream(&t->connection->link);
    enum link_result result = LINK_OK;

    if (rule == RULE_RESENT_CALL) {
        if (!reconnect(t))
            return false;
        tell_outcome(t, "the call on the new connection", exchange_healthy(t, xid));
    }
    if (faults[rule].then == THEN_CLOSE || faults[rule].then == THEN_RESET)
        return true;
    if (faults[rule].then == THEN_ANSWER || broken)
        result = await(t, xid, calls, false);
    if (t->told > MAX_TOLD)
        fprintf(t->run->report, "server: %u more messages\n", t->told - MAX_TOLD);
    t->told = 0;
    if (result != LINK_OK)
        tell_outcome(t, "server", result);
    /* It must not be a second fault: the unanswered message may hold the only credit. */
    if (!broken && (result == LINK_OK || (result == LINK_TIMEOUT && t->grant > calls)))
        tell_outcome(t, "a healthy call afterwards", exchange_healthy(t, t->next_xid++));
    return !stop_requested();
}

bool fault_run(const struct run *run, struct connection *connection)
{
    enum rdm1_rule_id rule = run->options.fault;
    struct trial t = {run, connection, rpc_first_xid(), 1, 0};
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    if (!require(&t, "the healthy call before the fault", exchange_healthy(&t, t.next_xid++)))
        return false;
    fprintf(run->report, "a healthy call: answered, grants %u\n", t.grant);

    uint32_t xid = t.next_xid, calls = plan_calls(&t);
    if (calls == 0)
        return false;
    t.next_xid += calls;
    fault_bytes(bytes, &run->options, xid, calls);
    if (!require(&t, "sending the fault", transmit(&t, bytes)))
        return false;
    if (faults[rule].then == THEN_RESET)
        link_abort(&connection->link);
    fprintf(run->report, "sent %s, XID 0x%08x: %s\n", rdm1_rules[rule].name, xid, faults[rule].what);
    fflush(run->report);
    return watch_reaction(&t, xid, calls);
}
