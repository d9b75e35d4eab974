/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <stdlib.h>

#include "cli/messages.h"
#include "cli/signals.h"
#include "commands.h"
#include "core/base/printable.h"
#include "core/codec/xdr.h"
#include "link/endpoint/deadline.h"
#include "link/rpc/credits.h"
#include "link/rpc/null.h"

enum {
    /* How long ping keeps listening after the last reply over UDP, to count duplicates of that reply. */
    LINGER_MS = 100,
    /* Without this limit, a dead UDP server would cost one timeout for every call of the run. */
    MAX_SILENT_TIMEOUTS = 10,
};

struct ping {
    const struct options *options;
    struct endpoint *endpoint;
    struct credits credits;
    GByteArray *call; /* the message to send; only its two XIDs change */
    size_t payload_at;
    uint32_t first_xid; /* call n has the XID first_xid + n */
    uint32_t sent, newest_answered, most_in_flight;
    uint32_t errors, lost, late, repeated, reordered, stray;
    struct {
        uint32_t count;
        char *text;                     /* the description of the first reply with this status */
    } refusals[RDM1_RPC_NO_STATUS + 1]; /* indexed by RPC status; `errors` counts these replies too */
    GHashTable *given_up;               /* the XIDs of the calls that were counted as lost */
    GArray *latencies;                  /* of float, in microseconds */
    int64_t started_at, answered_at, silent_since;
    /* Consecutive timeouts with no message received; calls that were in flight together count once. */
    unsigned silent_timeouts;
};

static bool has_call_to_send(const struct ping *p)
{
    return p->sent < (uint32_t)p->options->count && credits_allow(&p->credits, (uint32_t)p->options->window);
}

static enum link_result send_calls(struct ping *p)
{
    enum link_result result = LINK_OK;

    while (result == LINK_OK && has_call_to_send(p)) {
        uint32_t xid = p->first_xid + p->sent;

        xdr_store32(p->call->data + RDM1_AT_XID, xid);
        xdr_store32(p->call->data + p->payload_at, xid);
        result = endpoint_send(p->endpoint, &p->call, 1, 0);
        if (result != LINK_OK && result != LINK_UNFINISHED)
            break;
        if (p->sent++ == 0)
            p->started_at = p->endpoint->sent_at;
        credits_take(&p->credits, xid, p->endpoint->sent_at);
        p->most_in_flight = MAX(p->most_in_flight, p->credits.pending.length);
    }
    return result == LINK_TIMEOUT || result == LINK_UNFINISHED ? LINK_OK : result;
}

static void count_reply(struct ping *p, const struct arrival *arrival, const struct pending_call *call)
{
    enum rdm1_rpc_status status = arrival_status(arrival);
    float microseconds = (float)(p->answered_at - call->sent_at) / 1e3F;

    if (status == RDM1_RPC_SUCCESS) {
        g_array_append_val(p->latencies, microseconds);
    } else {
        p->errors++;
        if (p->refusals[status].count++ == 0)
            p->refusals[status].text =
                refusal_describe(rdm1_payload(&arrival->message), (uint32_t)p->options->program,
                                 (uint32_t)p->options->program_version);
    }
    if (arrival->message.credit == 0)
        peer_warn(p->endpoint, "XID 0x%08x granted 0 credits; going on with 1", call->xid);
}

static void take_arrival(struct ping *p, const struct arrival *arrival)
{
    uint32_t xid = arrival->message.xid, number = xid - p->first_xid;
    struct pending_call *call = credits_find(&p->credits, xid);

    p->silent_timeouts = 0;
    if (call && arrival->faulty && arrival->kind != ARRIVAL_BAD_CALL) {
        peer_discard(p->endpoint, arrival);
    } else if (!arrival_ends_call(arrival) || number >= p->sent) {
        p->stray++;
    } else if (call) {
        p->answered_at = clock_now();
        p->reordered += number < p->newest_answered;
        p->newest_answered = MAX(p->newest_answered, number);
        if (arrival->kind == ARRIVAL_REPLY) {
            count_reply(p, arrival, call);
        } else {
            p->errors++;
            peer_warn(p->endpoint, "XID 0x%08x failed: %s", xid, arrival->why);
        }
        credits_answered(&p->credits, call, arrival->message.credit);
    } else if (g_hash_table_remove(p->given_up, GUINT_TO_POINTER(xid))) {
        p->late++;
    } else {
        p->repeated++;
    }
}

/* Receives and processes one message. Returns LINK_TIMEOUT if none arrived. */
static enum link_result receive(struct ping *p, int timeout_ms)
{
    struct arrival arrival;
    enum link_result result = peer_receive(p->endpoint, &arrival, timeout_ms);

    if (result == LINK_OK)
        take_arrival(p, &arrival);
    return peer_lost_datagram(p->endpoint, result) ? LINK_OK : result;
}

/*
 * Handles the calls that have timed out. Over UDP such a call counts as lost and its credit is released; on a
 * reliable transport it ends the run.
 */
static enum link_result expire(struct ping *p)
{
    while (clock_now() >= credits_deadline(&p->credits, p->options->timeout_ms)) {
        struct pending_call *call = credits_oldest(&p->credits);
        if (endpoint_is_reliable(p->endpoint))
            return LINK_TIMEOUT;
        p->lost++;
        if (call->sent_at >= p->silent_since) {
            p->silent_timeouts++;
            p->silent_since = clock_now();
        }
        g_hash_table_add(p->given_up, GUINT_TO_POINTER(call->xid));
        credits_give_up(&p->credits, call);
        if (p->silent_timeouts >= MAX_SILENT_TIMEOUTS)
            return LINK_TIMEOUT;
    }
    return LINK_OK;
}

static enum link_result await(struct ping *p)
{
    int64_t deadline = credits_deadline(&p->credits, p->options->timeout_ms);

    if (deadline == DEADLINE_NEVER)
        return endpoint_wait(p->endpoint, has_call_to_send(p), deadline_in(p->options->timeout_ms));

    enum link_result result = endpoint_wait(p->endpoint, has_call_to_send(p), deadline);
    return result == LINK_TIMEOUT ? LINK_OK : result;
}

static enum link_result exchange(struct ping *p)
{
    enum link_result result = LINK_OK;

    while (result == LINK_OK && (p->sent < (uint32_t)p->options->count || p->credits.pending.length > 0)) {
        result = signals_stop_asked() ? LINK_CANCELLED : send_calls(p);
        if (result != LINK_OK)
            break;
        result = receive(p, 0);
        if (result == LINK_TIMEOUT)
            result = await(p);
        if (result == LINK_OK)
            result = expire(p);
    }
    if (result == LINK_OK && !endpoint_is_reliable(p->endpoint))
        for (int64_t end = deadline_in(LINGER_MS); clock_now() < end;)
            if (receive(p, deadline_left_ms(end)) != LINK_OK)
                break;
    return result;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A percentile of the latencies, by the nearest-rank method. */
static double percentile(const GArray *sorted, uint64_t per_mille)
{
    return g_array_index(sorted, float, (sorted->len * per_mille + 999) / 1000 - 1);
}

static void print_summary(struct ping *p, FILE *out)
{
    GArray *times = p->latencies;
    size_t size = p->call->len - p->payload_at;

    fprintf(out, "%u sent, %u answered, %u failed", p->sent, times->len, p->errors);
    if (endpoint_is_reliable(p->endpoint))
        fprintf(out, ", %u unanswered", p->credits.pending.length);
    else
        fprintf(out, ", %u lost, %u repeated, %u reordered, %u late", p->lost, p->repeated, p->reordered,
                p->late);
    fputc('\n', out);
    if (times->len > 0) {
        double seconds = (double)(p->answered_at - p->started_at) / SECOND_NS;
        g_array_sort(times, compare_floats);
        fprintf(out, "rate: %.0f calls/s, %.2f MB/s (%zu-byte calls, %s, %.3f s)\n", times->len / seconds,
                (double)size * times->len / seconds / 1e6, size, rdm1_encoding_name(p->options->encoding),
                seconds);
        fprintf(out, "latency (us): min %.1f, p50 %.1f, p90 %.1f, p99 %.1f, p99.9 %.1f, max %.1f\n",
                g_array_index(times, float, 0), percentile(times, 500), percentile(times, 900),
                percentile(times, 990), percentile(times, 999), percentile(times, 1000));
        fprintf(out, "credits: %u granted, at most %u in flight\n", p->credits.grant, p->most_in_flight);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(p->refusals); i++)
        if (p->refusals[i].count > 0)
            say("%u call%s failed with %s", p->refusals[i].count, rdm1_plural(p->refusals[i].count),
                p->refusals[i].text);
    p->stray += endpoint_is_reliable(p->endpoint) ? p->repeated : 0;
    if (p->stray > 0)
        say("ignored %u messages that answered no pending call", p->stray);
}

bool ping_run(const struct run *run, struct endpoint *endpoint)
{
    const struct options *o = &run->options;
    g_autoptr(GByteArray) rpc =
        rpc_null_call(0, (uint32_t)o->program, (uint32_t)o->program_version, (size_t)o->size);
    g_autoptr(GByteArray) call = rpcrdma_call(o->encoding, (uint32_t)o->window, rpc);
    g_autoptr(GHashTable) given_up = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) latencies = g_array_new(FALSE, FALSE, sizeof(float));
    struct ping p = {.options = o,
                     .endpoint = endpoint,
                     .call = call,
                     .payload_at = call->len - rpc->len,
                     .first_xid = rpc_first_xid(),
                     .given_up = given_up,
                     .latencies = latencies};

    credits_init(&p.credits);

    enum link_result result = exchange(&p);
    g_autofree char *cause = peer_explain_wait(endpoint, result, o->timeout_ms);
    if (result != LINK_OK)
        say("%s: %s", address_format(&endpoint->peer).text, cause);
    print_summary(&p, run->report);
    credits_clear(&p.credits);
    for (size_t i = 0; i < G_N_ELEMENTS(p.refusals); i++)
        g_free(p.refusals[i].text);
    return result == LINK_OK && p.errors == 0 && p.lost == 0;
}
