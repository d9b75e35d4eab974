/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine.h"

#include "core/analysis/analysis.h"
#include "core/analysis/links.h"
#include "core/analysis/omission.h"
#include "core/analysis/rules/plain_tcp.h"
#include "core/base/port_text.h"
#include "core/codec/frame.h"
#include "core/net/unwrap.h"
#include "core/transport/transports.h"
#include "excerpt.h"
#include "recording.h"

enum {
    /* The size of the cache of parsed interface descriptions. */
    RECENT_INTERFACES = 16
};

struct interface {
    const char *description;
    uint32_t mtu, rate_mbps; /* 0 if the description does not give them */
};

struct rdm1_engine {
    struct rdm1_options options;
    struct rdm1_listeners listeners;
    struct rdm1_recording recording;
    struct rdm1_fragments *fragments;
    struct rdm1_transports *transports;
    struct rdm1_analysis *analysis;
    struct interface interfaces[RECENT_INTERFACES];
    bool finished;
};

struct rdm1_options rdm1_default_options(void)
{
    return (struct rdm1_options){
        .transport = {RDM1_UNSETTLED, RDM1_DEFAULT_MAX_FRAME, .native = true},
        .analysis = {.stall_ms = RDM1_DEFAULT_STALL_MS, .max_message = RDM1_DEFAULT_MAX_MESSAGE},
    };
}

struct rdm1_engine *rdm1_engine_new(const struct rdm1_options *options, const struct rdm1_observer *observer,
                                    const struct rdm1_listener *listeners, size_t listener_count)
{
    struct rdm1_engine *engine = g_new0(struct rdm1_engine, 1);
    struct rdm1_listener *own = g_new(struct rdm1_listener, listener_count + 1);

    for (size_t i = 0; i < listener_count; i++)
        own[i] = listeners[i];
    engine->listeners = (struct rdm1_listeners){own, own + listener_count};
    engine->analysis = rdm1_analysis_new(&options->analysis, engine->listeners);
    rdm1_recording_init(&engine->recording, rdm1_analysis_capture(engine->analysis));
    engine->options = *options;
    engine->options.transport.keep_data |= engine->recording.capture->assembles;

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
    rdm1_recording_clear(&engine->recording);
    g_free(engine->listeners.first);
    g_free(engine);
}

/* The MTU and rate of the port on which the packet was recorded, from its interface's description. */
static const struct interface *interface_of(struct rdm1_engine *engine, const struct rdm1_captured *packet)
{
    struct interface *known = &engine->interfaces[packet->interface % RECENT_INTERFACES];
    struct rdm1_port port;

    if (known->description == packet->description)
        return known;
    *known = (struct interface){.description = packet->description};
    if (!packet->description)
        return known;
    if (rdm1_port_parse(packet->description, &port) == RDM1_PORT_TEXT_OK) {
        known->mtu = rdm1_port_mtu_bytes(&port);
        known->rate_mbps = rdm1_port_rate_mbps(&port);
    }
    RDM1_NOTIFY(&engine->listeners, interface, packet->interface, packet->description);
    return known;
}

static bool is_forced(const struct rdm1_options *options, const struct rdm1_packet *packet)
{
    const bool *forced =
        options->ports && packet->transport <= RDM1_UDP ? options->ports->forced[packet->transport] : NULL;

    return forced && (forced[packet->ends.end[0].port] || forced[packet->ends.end[1].port]);
}

/*
 * Advances the clock. No packet earlier than `ns` will come, except within the order window, and the
 * recorder's drops until then are known.
 */
static void advance(struct rdm1_engine *engine, int64_t ns, uint32_t mtu)
{
    const struct rdm1_recording *recording = &engine->recording;

    rdm1_transports_advance(engine->transports,
                            &(struct rdm1_moment){recording->frame, ns, mtu, recording->file_frame});
    recording->capture->coverage.last_ns = recording->ns;
    rdm1_analysis_advance(engine->analysis, recording->frame, recording->ns);
}

/*
 * Takes an excerpt's comment, except its omission, which follows the packet. A user's own stall time
 * overrides the recorder's.
 */
static void take_comment(struct rdm1_capture_state *capture, const struct rdm1_captured *packet)
{
    struct rdm1_excerpt_comment comment;

    rdm1_excerpt_comment_parse(&comment, packet->excerpt);
    if (comment.has_proven)
        capture->proven = (struct rdm1_proven){packet->frame, comment.proven, comment.proven_xid};
    if (capture->coverage.packets == 0) {
        if (comment.stall_ms != 0 && capture->options.stall_ms == RDM1_DEFAULT_STALL_MS)
            capture->options.stall_ms = comment.stall_ms;
        capture->absent = comment.absent;
    }
    rdm1_excerpt_comment_clear(&comment);
}

static void take_omission(struct rdm1_engine *engine, const char *text)
{
    struct rdm1_excerpt_comment comment;

    rdm1_excerpt_comment_parse(&comment, text);
    if (comment.has_omission)
        rdm1_transports_omit(engine->transports, &comment.omission);
    rdm1_excerpt_comment_clear(&comment);
}

enum rdm1_outcome rdm1_engine_feed(struct rdm1_engine *engine, const struct rdm1_captured *captured)
{
    struct rdm1_capture_state *capture = engine->recording.capture;
    struct rdm1_packet packet;

    if (engine->finished)
        return RDM1_FED_OTHER;
    if (G_UNLIKELY(captured->excerpt))
        take_comment(capture, captured);
    capture->coverage.packets++;

    int64_t ns = rdm1_recording_packet(&engine->recording, captured);
    const struct interface *interface = interface_of(engine, captured);
    capture->interface = captured->interface;
    capture->port_rate_mbps = interface->rate_mbps;
    advance(engine, ns, interface->mtu);
    if (captured->unwrapped)
        packet = *captured->unwrapped;
    packet.frame = captured->frame;
    packet.ns = ns;
    packet.copy = packet.lags = packet.may_be_copy = false;
    packet.age_ns = 0;

    enum rdm1_header_kind next =
        captured->unwrapped ? RDM1_NEXT_PAYLOAD
                            : rdm1_unwrap(&packet, captured->link_type, captured->bytes, engine->fragments);
    if (next == RDM1_NEXT_PAUSE)
        rdm1_links_pause(capture, &(struct rdm1_pause_frame){packet.payload, packet.marks, packet.frame, ns});
    if (next != RDM1_NEXT_PAYLOAD)
        return next == RDM1_NEXT_UNKNOWN ? RDM1_FED_UNREAD : RDM1_FED_OTHER;
    if (captured->hint == RDM1_HINT_ROCE && packet.transport == RDM1_UDP && !rdm1_unwrap_roce(&packet))
        return RDM1_FED_OTHER;

    enum rdm1_claim claim =
        rdm1_transports_packet(engine->transports, &packet,
                               captured->hint == RDM1_HINT_RDM1 || is_forced(&engine->options, &packet));
    if (G_UNLIKELY(captured->excerpt))
        take_omission(engine, captured->excerpt);
    if (claim == RDM1_CLAIMED_AS_RDM1)
        return RDM1_FED_RDM1;
    if (claim == RDM1_UNCLAIMED && packet.transport == RDM1_TCP)
        rdm1_plain_tcp_segment(capture,
                               &(struct rdm1_plain_segment){&packet.ends, packet.payload, packet.frame, ns});
    return packet.transport == RDM1_UDP ? RDM1_FED_UNREAD : RDM1_FED_OTHER;
}

static void notify_counters(const struct rdm1_engine *engine, const struct rdm1_statistics *statistics)
{
    g_autofree char *text = g_strndup(statistics->port_counters, sizeof statistics->port_counters);
    g_auto(GStrv) words = g_strsplit_set(text, " =", -1);

    for (char **word = words; word[0] && word[1]; word += 2)
        RDM1_NOTIFY(&engine->listeners, counter, word[0], g_ascii_strtoull(word[1], NULL, 10));
}

void rdm1_engine_statistics(struct rdm1_engine *engine, const struct rdm1_statistics *statistics)
{
    if (engine->finished)
        return;

    const uint64_t dropped = rdm1_engine_coverage(engine)->dropped_packets;
    rdm1_recording_statistics(&engine->recording, statistics);
    if (rdm1_engine_coverage(engine)->dropped_packets > dropped)
        rdm1_analysis_review_drops(engine->analysis);
    if (statistics->port_counters[0])
        notify_counters(engine, statistics);
    advance(engine, engine->recording.ns, 0);
}

void rdm1_engine_end_file(struct rdm1_engine *engine, uint32_t file)
{
    rdm1_recording_end_file(&engine->recording, file);
}

enum rdm1_backlog rdm1_engine_sides(const struct rdm1_connection *connection, struct rdm1_side_state sides[2])
{
    const enum rdm1_backlog backlog = rdm1_transports_sides(connection, sides);

    if (backlog == RDM1_NO_BACKLOG)
        rdm1_omission_sides(connection, sides);
    return backlog;
}

const struct rdm1_coverage *rdm1_engine_coverage(const struct rdm1_engine *engine)
{
    return &engine->recording.capture->coverage;
}

void rdm1_engine_finish(struct rdm1_engine *engine)
{
    struct rdm1_coverage *coverage = &engine->recording.capture->coverage;
    uint32_t unread_set_up = rdm1_transports_unread_set_up(engine->transports);

    if (engine->finished)
        return;
    engine->finished = true;
    engine->recording.capture->end_unknown = !engine->recording.end_known;
    advance(engine, engine->recording.ns, 0);
    rdm1_transports_finish(engine->transports);
    /* A management datagram that was cut may have been the REQ of a failed attempt to connect. */
    if (unread_set_up != 0 && coverage->calls > 0)
        rdm1_coverage_missing(coverage, RDM1_CUT_PACKETS, unread_set_up, RDM1_IN_SET_UP, NULL);
    rdm1_analysis_finish(engine->analysis);
}
