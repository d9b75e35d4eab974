/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine.h"

#include "core/analysis/analysis.h"
#include "core/base/port_text.h"
#include "core/codec/frame.h"
#include "core/net/unwrap.h"
#include "core/transport/transports.h"

enum {
    /* Interfaces whose descriptions need not be read again. */
    RECENT_INTERFACES = 16
};

struct interface {
    const char *description;
    uint32_t mtu;
};

struct rdm1_engine {
    struct rdm1_options options;
    struct rdm1_report *report;
    struct rdm1_listener listener;
    struct rdm1_fragments *fragments;
    struct rdm1_transports *transports;
    struct rdm1_analysis *analysis;
    struct interface interfaces[RECENT_INTERFACES];
    uint32_t frame; /* the latest, and its time */
    int64_t ns;
    bool finished;
};

struct rdm1_options rdm1_default_options(void)
{
    return (struct rdm1_options){
        .transport = {RDM1_UNSETTLED, RDM1_DEFAULT_MAX_FRAME, .native = true},
        .analysis = {.stall_ms = RDM1_DEFAULT_STALL_MS, .max_message = RDM1_DEFAULT_MAX_MESSAGE},
    };
}

static void on_connection(void *context, struct rdm1_connection *connection)
{
    const struct rdm1_engine *engine = context;

    if (engine->report)
        rdm1_report_connection(engine->report, connection);
    if (engine->listener.connection)
        engine->listener.connection(engine->listener.context, connection);
}

static void on_merged(void *context, struct rdm1_connection *other)
{
    const struct rdm1_engine *engine = context;

    if (engine->report)
        rdm1_report_merged(engine->report, other);
    if (engine->listener.merged)
        engine->listener.merged(engine->listener.context, other);
}

static void on_message(void *context, const struct rdm1_message_report *message)
{
    const struct rdm1_engine *engine = context;

    if (engine->report)
        rdm1_report_message(engine->report, message);
    if (engine->listener.message)
        engine->listener.message(engine->listener.context, message);
}

static void on_finding(void *context, struct rdm1_finding *finding)
{
    const struct rdm1_engine *engine = context;

    if (engine->report)
        rdm1_report_finding(engine->report, finding);
    if (engine->listener.finding)
        engine->listener.finding(engine->listener.context, finding);
}

static void on_transfer(void *context, const struct rdm1_transfer_report *transfer)
{
    const struct rdm1_listener *listener = &((const struct rdm1_engine *)context)->listener;

    listener->transfer(listener->context, transfer);
}

static void on_whole(void *context, const struct rdm1_whole_message *whole)
{
    const struct rdm1_listener *listener = &((const struct rdm1_engine *)context)->listener;

    listener->whole(listener->context, whole);
}

static void on_serves(void *context, uint32_t frame, uint32_t xid)
{
    const struct rdm1_listener *listener = &((const struct rdm1_engine *)context)->listener;

    listener->serves(listener->context, frame, xid);
}

struct rdm1_engine *rdm1_engine_new(const struct rdm1_options *options, struct rdm1_report *report,
                                    const struct rdm1_observer *observer,
                                    const struct rdm1_listener *listener)
{
    struct rdm1_engine *engine = g_new0(struct rdm1_engine, 1);

    engine->options = *options;
    engine->report = report;
    if (listener)
        engine->listener = *listener;
    engine->options.transport.keep_data = engine->listener.whole != NULL;

    const struct rdm1_listener both = {on_connection,
                                       on_merged,
                                       on_message,
                                       on_finding,
                                       engine->listener.transfer ? on_transfer : NULL,
                                       engine->listener.whole ? on_whole : NULL,
                                       engine->listener.serves ? on_serves : NULL,
                                       engine};
    engine->analysis = rdm1_analysis_new(&options->analysis, &both);

    struct rdm1_event_sink sink = rdm1_analysis_sink(engine->analysis);
    engine->transports = rdm1_transports_new(&engine->options.transport, &sink,
                                             observer ? observer : &(struct rdm1_observer){0});
    engine->fragments = rdm1_fragments_new();
    return engine;
}

void rdm1_engine_free(struct rdm1_engine *engine)
{
    rdm1_fragments_free(engine->fragments);
    rdm1_transports_free(engine->transports);
    rdm1_analysis_free(engine->analysis);
    g_free(engine);
}

/* The active MTU of the port that the packet's interface records, or 0. */
static uint32_t port_mtu(struct rdm1_engine *engine, const struct rdm1_captured *packet)
{
    struct interface *known = &engine->interfaces[packet->interface % RECENT_INTERFACES];
    struct rdm1_port port;

    if (!packet->description)
        return 0;
    if (known->description != packet->description) {
        bool parsed = rdm1_port_parse(packet->description, &port) == RDM1_PORT_TEXT_OK;
        *known = (struct interface){packet->description, parsed ? rdm1_port_mtu_bytes(&port) : 0};
        if (engine->report)
            rdm1_report_interface(engine->report, packet->interface, packet->description);
    }
    return known->mtu;
}

static bool is_forced(const struct rdm1_options *options, const struct rdm1_packet *packet)
{
    const bool *forced =
        options->ports && packet->transport <= RDM1_UDP ? options->ports->forced[packet->transport] : NULL;

    return forced && (forced[packet->ends.end[0].port] || forced[packet->ends.end[1].port]);
}

enum rdm1_outcome rdm1_engine_feed(struct rdm1_engine *engine, const struct rdm1_captured *captured)
{
    struct rdm1_packet packet;

    if (engine->finished)
        return RDM1_FED_OTHER;
    if (engine->report)
        engine->report->packets++;
    rdm1_transports_advance(engine->transports, captured->frame, captured->ns, port_mtu(engine, captured));
    if (captured->unwrapped)
        packet = *captured->unwrapped;
    packet.frame = engine->frame = captured->frame;
    packet.ns = engine->ns = captured->ns;
    packet.copy = false;

    enum rdm1_header_kind next =
        captured->unwrapped ? RDM1_NEXT_PAYLOAD
                            : rdm1_unwrap(&packet, captured->link_type, captured->bytes, engine->fragments);
    if (next != RDM1_NEXT_PAYLOAD)
        return next == RDM1_NEXT_UNKNOWN ? RDM1_FED_UNREAD : RDM1_FED_OTHER;
    if (captured->hint == RDM1_HINT_ROCE && packet.transport == RDM1_UDP && !rdm1_unwrap_roce(&packet))
        return RDM1_FED_OTHER;
    if (rdm1_transports_packet(engine->transports, &packet,
                               captured->hint == RDM1_HINT_RDM1 || is_forced(&engine->options, &packet)))
        return RDM1_FED_RDM1;
    return packet.transport == RDM1_UDP ? RDM1_FED_UNREAD : RDM1_FED_OTHER;
}

void rdm1_engine_recording(struct rdm1_engine *engine, const struct rdm1_recording *recording)
{
    if (recording->drops_known)
        rdm1_analysis_dropped(engine->analysis, recording->dropped);
    /* A hung link is silent. But statistics that outlive packets which were cut out prove no silence. */
    if (recording->packets == engine->frame && recording->end_ns > engine->ns && !engine->finished)
        rdm1_transports_advance(engine->transports, engine->frame, recording->end_ns, 0);
}

void rdm1_engine_finish(struct rdm1_engine *engine)
{
    if (engine->finished)
        return;
    engine->finished = true;
    rdm1_transports_finish(engine->transports);
    rdm1_analysis_finish(engine->analysis);
    if (engine->report)
        rdm1_report_finish(engine->report, rdm1_analysis_coverage(engine->analysis));
}
