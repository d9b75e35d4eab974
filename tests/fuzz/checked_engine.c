/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "checked_engine.h"

#include "checked_report.h"
#include "fuzz.h"

enum {
    BARE,
    OBSERVED,
    ENGINES
};

struct checked_engine {
    struct rdm1_options options;
    struct rdm1_report *reports[ENGINES];
    struct rdm1_engine *engines[ENGINES];
    uint32_t frame;
    GPtrArray *sends;
    uint64_t digest, unused, open_findings;
};

/* The user data that the observer attaches to a Send. */
struct send {
    uint32_t length;
    bool analysed, whole;
};

static void check_frames(const struct checked_engine *checked, const uint32_t *frames, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(frames[i] >= 1 && frames[i] <= checked->frame);
}

static void *on_send(void *context, const struct rdm1_event *event)
{
    struct checked_engine *checked = context;
    const struct rdm1_message *message = event->send.message;
    struct send *send = g_new0(struct send, 1);

    REQUIRE(message->decoded <= message->captured && message->captured <= message->length);
    fuzz_mix(&checked->unused, message->bytes, message->captured);
    check_frames(checked, event->frames, event->frame_count);
    send->length = message->length;
    g_ptr_array_add(checked->sends, send);
    return send;
}

static void on_part(void *checked, enum rdm1_part part G_GNUC_UNUSED, const uint8_t *bytes, uint32_t size)
{
    fuzz_mix(&((struct checked_engine *)checked)->unused, bytes, size);
}

static void on_private_data(void *checked, const struct rdm1_private_data *data)
{
    fuzz_mix(&((struct checked_engine *)checked)->unused, data->bytes, RDM1_PRIVATE_DATA_SIZE);
}

static void on_member(void *checked, struct rdm1_connection *connection, uint32_t frame, int side)
{
    REQUIRE(connection->transport <= RDM1_INFINIBAND && (side == 0 || side == 1));
    check_frames(checked, &frame, 1);
}

static void on_resent(void *checked, uint32_t original)
{
    check_frames(checked, &original, original != 0);
}

static void on_serves(void *checked, uint32_t frame, uint32_t xid G_GNUC_UNUSED)
{
    check_frames(checked, &frame, 1);
}

static void on_message(void *context, const struct rdm1_message_info *info)
{
    struct checked_engine *checked = context;
    const struct rdm1_message *message = info->event->send.message;
    struct send *send = info->event->send.user;

    /* The observer has not seen a Send that came before its connection was known to carry RPC. */
    REQUIRE(send ? !send->analysed && send->length == message->length
                 : rdm1_is_native(info->event->connection->transport));
    if (send)
        send->analysed = true;
    REQUIRE(info->role != RDM1_CALL || info->exchange);
    REQUIRE(!info->exchange || info->exchange->xid == message->xid);
    fuzz_mix(&checked->digest, message->bytes, message->captured);
}

static void on_finding(void *context, struct rdm1_finding *finding)
{
    struct checked_engine *checked = context;
    const struct send *send = finding->message;

    /* A finding is closed or withdrawn once, and only if it was open. */
    REQUIRE(finding->revision == 0 ? finding->state != RDM1_FINDING_WITHDRAWN : checked->open_findings > 0);
    checked->open_findings += finding->revision == 0 && finding->state == RDM1_FINDING_OPEN;
    checked->open_findings -= finding->revision > 0 && finding->state != RDM1_FINDING_OPEN;
    REQUIRE(finding->side == 0 || finding->side == 1);
    REQUIRE(!send || finding->size == 0 || (uint64_t)finding->at + finding->size <= send->length);
    fuzz_mix(&checked->digest, &finding->rule, sizeof finding->rule);
}

static void on_transfer(void *checked, const struct rdm1_transfer_info *info)
{
    REQUIRE((uint64_t)info->start + info->length <= UINT32_MAX);
    check_frames(checked, &info->exchange->call_frame, 1);
}

static void on_whole(void *context, const struct rdm1_whole_message *whole)
{
    struct checked_engine *checked = context;
    struct send *send = whole->message;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(whole->bytes, &size);

    REQUIRE(size <= whole->length && !(send && send->whole));
    if (send)
        send->whole = true;
    fuzz_mix(&checked->unused, bytes, size);
    check_frames(checked, &whole->frame, 1);
    check_frames(checked, whole->frames, whole->frame_count);
}

static struct rdm1_options options_of(uint8_t bits)
{
    struct rdm1_options options = rdm1_default_options();

    options.transport.encoding = (bits & 3U) % 3;
    if (bits & 4)
        options.transport.max_frame = 100;
    if (bits & 8)
        options.analysis.inline_threshold = 64;
    if (bits & 16)
        options.analysis.max_latency_us = 1;
    if (bits & 32)
        options.analysis.stall_ms = 1;
    if (bits & 64)
        options.analysis.max_message = 300;
    return options;
}

struct checked_engine *checked_engine_new(uint8_t options)
{
    struct checked_engine *checked = g_new0(struct checked_engine, 1);
    const struct rdm1_observer observer = {on_send,   on_part,   on_private_data,   on_member,
                                           on_serves, on_resent, .context = checked};
    const struct rdm1_listener listener = {.message = on_message,
                                           .finding = on_finding,
                                           .transfer = on_transfer,
                                           .whole = on_whole,
                                           .serves = on_serves,
                                           .context = checked};

    checked->options = options_of(options);
    checked->sends = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < ENGINES; i++) {
        checked->reports[i] = rdm1_report_new(&RDM1_DEFAULT_POLICY);
        checked->engines[i] =
            rdm1_engine_new(&checked->options, i == OBSERVED ? &observer : NULL,
                            (struct rdm1_listener[]){rdm1_report_listener(checked->reports[i]), listener},
                            i == OBSERVED ? 2 : 1);
    }
    return checked;
}

void checked_engine_feed(struct checked_engine *checked, struct rdm1_captured packet)
{
    /* The engines get a copy that is freed after the call, as a reader's buffer would be. */
    g_autofree uint8_t *copy = g_malloc(MAX(packet.bytes.captured, 1));

    packet.bytes.bytes = memcpy(copy, packet.bytes.bytes, packet.bytes.captured);
    packet.frame = ++checked->frame;

    enum rdm1_outcome outcome = rdm1_engine_feed(checked->engines[BARE], &packet);
    REQUIRE(rdm1_engine_feed(checked->engines[OBSERVED], &packet) == outcome);
}

void checked_engine_statistics(struct checked_engine *checked, const struct rdm1_statistics *statistics)
{
    for (int i = 0; i < ENGINES; i++)
        rdm1_engine_statistics(checked->engines[i], statistics);
}

uint64_t checked_engine_finish(struct checked_engine *checked)
{
    char *texts[ENGINES];

    for (int i = 0; i < ENGINES; i++) {
        rdm1_engine_finish(checked->engines[i]);
        rdm1_engine_free(checked->engines[i]);
        REQUIRE(checked->reports[i]->packets == checked->frame);
        texts[i] = checked_report(checked->reports[i]);
        rdm1_report_free(checked->reports[i]);
    }
    REQUIRE(checked->open_findings == 0);
    if (strcmp(texts[BARE], texts[OBSERVED]) != 0)
        fprintf(stderr, "%s\n%s\n", texts[BARE], texts[OBSERVED]);
    REQUIRE(strcmp(texts[BARE], texts[OBSERVED]) == 0);

    uint64_t digest = checked->digest;
    free(texts[BARE]);
    free(texts[OBSERVED]);
    g_ptr_array_unref(checked->sends);
    g_free(checked);
    return digest;
}
