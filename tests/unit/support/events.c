/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "events.h"

#include "core/net/unwrap.h"
#include "core/transport/transports.h"

struct recording {
    unsigned kinds;
    GString *text;
    struct rdm1_event *first;
};

static const char *details(const struct rdm1_event *e)
{
    const struct rdm1_transfer *t = &e->transfer;

    switch (e->kind) {
    case RDM1_EVENT_SEND:
        return scratch_printf(" %u%s", e->send.message->xid, e->send.damage ? " damaged" : "");
    case RDM1_EVENT_WRITE:
    case RDM1_EVENT_READ:
    case RDM1_EVENT_READ_RESPONSE:
        return scratch_printf(" 0x%x+%u %u", t->access.handle, (uint32_t)t->access.offset - OFFSET,
                              e->kind == RDM1_EVENT_READ ? t->access.length : t->data.length);
    case RDM1_EVENT_MISSING:
        return scratch_printf(" %s",
                              e->missing.gap == RDM1_NO_TRACE ? "no_trace" : rdm1_gap_name(e->missing.gap));
    case RDM1_EVENT_CLOSE:
        return scratch_printf(" %s", rdm1_close_reason_name(e->close.reason));
    default:
        return "";
    }
}

static enum rdm1_need take(void *context, const struct rdm1_event *event, unsigned may_wait G_GNUC_UNUSED)
{
    static const char *const names[] = {"set-up",  "send",   "write",      "read",         "response",
                                        "other",   "ack",    "cut-ack",    "sequence-nak", "rnr-nak",
                                        "refusal", "resend", "congestion", "junk",         "missing",
                                        "close",   "merged"};
    struct recording *r = context;

    if (!(r->kinds >> event->kind & 1))
        return RDM1_NEEDS_NOTHING;
    g_string_append_printf(r->text, "%s%s %s%s", r->first ? ", " : "",
                           peer_of(event->connection, event->side) == CLIENT ? "client" : "server",
                           names[event->kind], details(event));
    r->first = r->first ? r->first : scratch_keep(g_memdup2(event, sizeof *event), g_free);
    return RDM1_NEEDS_NOTHING;
}

static void merge(void *context G_GNUC_UNUSED, struct rdm1_connection *kept G_GNUC_UNUSED,
                  struct rdm1_connection *other G_GNUC_UNUSED)
{
}

static void end(void *context G_GNUC_UNUSED, struct rdm1_connection *c G_GNUC_UNUSED,
                int64_t ns G_GNUC_UNUSED)
{
}

static const char *record(struct recording *r)
{
    struct rdm1_transports *transports = rdm1_transports_new(
        &options.transport, &(struct rdm1_event_sink){take, merge, end, r}, &(struct rdm1_observer){0});

    r->text = g_string_new(NULL);
    for (uint32_t frame = 1; frame <= last_frame(); frame++) {
        const struct packet *captured = packet_at(frame);
        struct rdm1_span bytes = {captured->bytes.data, captured->bytes.size, captured->length};
        struct rdm1_packet packet = {.ns = captured->ns, .frame = frame};

        rdm1_transports_advance(transports, &(struct rdm1_moment){frame, .ns = packet.ns});
        if (rdm1_unwrap(&packet, captured->link_type, bytes, NULL) == RDM1_NEXT_PAYLOAD)
            rdm1_transports_packet(transports, &packet, false);
    }
    rdm1_transports_finish(transports);
    rdm1_transports_free(transports);
    return scratch_keep(g_string_free(r->text, FALSE), g_free);
}

const char *events(unsigned kinds)
{
    return record(&(struct recording){.kinds = kinds});
}

const struct rdm1_event *first_event(enum rdm1_event_kind kind)
{
    struct recording r = {.kinds = 1U << kind};

    record(&r);
    assert_non_null(r.first);
    return r.first;
}

static void release_connection(void *c)
{
    rdm1_connection_unref(c);
}

struct rdm1_connection *fake_connection(enum rdm1_transport transport)
{
    const struct rdm1_ends ends = {
        {{{192, 0, 2, CLIENT_HOST}, RDM1_IPV4, 700}, {{192, 0, 2, SERVER_HOST}, RDM1_IPV4, 20049}}};
    struct rdm1_connection *c = scratch_keep(rdm1_connection_new(transport, &ends), release_connection);

    c->id = ++capture.connections;
    c->client = 0;
    c->sink_data = g_new0(struct rdm1_totals, 1);
    return c;
}

struct rdm1_event *fake_event(struct rdm1_connection *c, enum rdm1_event_kind kind, int64_t position,
                              int64_t end_position)
{
    struct rdm1_event *event = scratch_new(struct rdm1_event);

    *event = (struct rdm1_event){
        kind, 0, c, 1, .position = position, .end = end_position, .acked = RDM1_NO_POSITION};
    return event;
}

static void keep_finding(void *findings, struct rdm1_finding *found)
{
    if (found->revision == 0)
        g_ptr_array_add(findings, rdm1_finding_ref(found));
}

static void release_findings(void *data)
{
    struct rdm1_capture_state *state = data;

    rdm1_failures_clear(&state->failures);
    g_ptr_array_unref(state->listeners.first->context);
    g_free(state->listeners.first);
    g_free(state);
}

struct rdm1_judge *fake_judge(GPtrArray **findings)
{
    struct rdm1_capture_state *state = scratch_keep(g_new0(struct rdm1_capture_state, 1), release_findings);
    struct rdm1_evidence *evidence = scratch_new(struct rdm1_evidence);
    struct rdm1_judge *judge = scratch_new(struct rdm1_judge);

    *findings = g_ptr_array_new_with_free_func(rdm1_finding_unref);
    state->listeners.first = g_new(struct rdm1_listener, 1);
    *state->listeners.first = (struct rdm1_listener){.finding = keep_finding, .context = *findings};
    state->listeners.end = state->listeners.first + 1;
    rdm1_evidence_init(evidence, RDM1_ROCE);
    *judge =
        rdm1_judge_of_event(state, evidence, fake_event(fake_connection(RDM1_ROCE), RDM1_EVENT_OTHER, 0, 1));
    return judge;
}
