/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run.h"

#include "core/report/members.h"

struct rdm1_options options;
struct rdm1_policy policy;

void start_afresh(void)
{
    scratch_release(0);
    capture_start();
    options = rdm1_default_options();
    policy = RDM1_DEFAULT_POLICY;
}

static void *on_send(void *run G_GNUC_UNUSED, const struct rdm1_event *event)
{
    return GUINT_TO_POINTER(event->frame);
}

static void on_part(void *run, enum rdm1_part part, const uint8_t *bytes G_GNUC_UNUSED, uint32_t size)
{
    ((struct run *)run)->parts[part] += size;
}

static void on_private_data(void *run, const struct rdm1_private_data *data G_GNUC_UNUSED)
{
    ((struct run *)run)->private_data_count++;
}

static void on_member(void *run, struct rdm1_connection *connection, uint32_t frame, int side G_GNUC_UNUSED)
{
    g_hash_table_insert(((struct run *)run)->members, GUINT_TO_POINTER(frame),
                        rdm1_connection_ref(connection));
}

static void on_serves(void *run, uint32_t frame, uint32_t xid)
{
    g_hash_table_insert(((struct run *)run)->xids, GUINT_TO_POINTER(frame), GUINT_TO_POINTER(xid));
}

static void on_message(void *run, const struct rdm1_message_info *info)
{
    on_serves(run, info->event->frame, info->event->send.message->xid);
    g_array_append_vals(((struct run *)run)->messages, info, 1);
}

static void on_transfer(void *run, const struct rdm1_transfer_info *info)
{
    on_serves(run, info->event->frame, info->exchange->xid);
    g_array_append_vals(((struct run *)run)->transfers, info, 1);
}

static void on_whole(void *run, const struct rdm1_whole_message *m)
{
    struct recorded_whole whole = {GPOINTER_TO_UINT(m->message), m->frame, m->length, g_bytes_ref(m->bytes),
                                   g_array_new(FALSE, FALSE, sizeof(uint32_t))};

    g_array_append_vals(whole.frames, m->frames, m->frame_count);
    g_array_append_val(((struct run *)run)->wholes, whole);
}

static void release_connection(void *connection)
{
    rdm1_connection_unref(connection);
}

static void run_free(void *data)
{
    struct run *run = data;

    for (guint i = 0; i < run->wholes->len; i++) {
        g_bytes_unref(g_array_index(run->wholes, struct recorded_whole, i).bytes);
        g_array_unref(g_array_index(run->wholes, struct recorded_whole, i).frames);
    }
    g_array_unref(run->wholes);
    g_array_unref(run->transfers);
    g_array_unref(run->messages);
    g_hash_table_unref(run->members);
    g_hash_table_unref(run->xids);
    rdm1_engine_free(run->engine);
    rdm1_report_free(run->report);
    g_free(run);
}

struct run *run_start(bool observed)
{
    struct run *run = scratch_keep(g_new0(struct run, 1), run_free);
    const struct rdm1_observer observer = {on_send,   on_part,   on_private_data,
                                           on_member, on_serves, .context = run};
    const struct rdm1_listener listener = {.message = on_message,
                                           .transfer = on_transfer,
                                           .whole = on_whole,
                                           .serves = on_serves,
                                           .context = run};

    run->report = rdm1_report_new(&policy);
    run->engine = rdm1_engine_new(&options, observed ? &observer : NULL,
                                  (struct rdm1_listener[]){rdm1_report_listener(run->report), listener},
                                  observed ? 2 : 1);
    run->wholes = g_array_new(FALSE, FALSE, sizeof(struct recorded_whole));
    run->transfers = g_array_new(FALSE, FALSE, sizeof(struct rdm1_transfer_info));
    run->messages = g_array_new(FALSE, FALSE, sizeof(struct rdm1_message_info));
    run->members = g_hash_table_new_full(NULL, NULL, NULL, release_connection);
    run->xids = g_hash_table_new(NULL, NULL);
    return run;
}

void run_feed(struct run *run, bool forget)
{
    while (run->fed < last_frame()) {
        const struct packet *packet = packet_at(++run->fed);
        rdm1_engine_feed(
            run->engine,
            &(struct rdm1_captured){{packet->bytes.data, packet->bytes.size, packet->length},
                                    packet->ns,
                                    (uint32_t)((run->earlier + (uint64_t)run->fed - 1) % UINT32_MAX + 1),
                                    packet->link_type,
                                    .description = capture.description,
                                    .dropped = packet->dropped});
    }
    if (!forget)
        return;
    capture.forgotten = last_frame();
    g_array_set_size(capture.packets, 0);
}

struct run *run_finish(struct run *run)
{
    run_feed(run, false);
    if (capture.statistics) {
        struct rdm1_statistics statistics = {.ns = capture.ns};
        for (uint32_t frame = capture.forgotten + 1; frame <= last_frame(); frame++)
            statistics.ns = MAX(statistics.ns, packet_at(frame)->ns);
        if (capture.dropped > 0)
            rdm1_statistics_set(&statistics, RDM1_ISB_IFDROP, capture.dropped);
        rdm1_engine_statistics(run->engine, &statistics);
    }
    rdm1_engine_finish(run->engine);
    return run;
}

void run_steps(struct run *run, struct peers *p, uint32_t from, uint32_t end,
               void (*step)(struct peers *p, uint32_t n))
{
    for (uint32_t n = from; n < end; n++) {
        guint mark = scratch_mark();
        step(p, n);
        run_feed(run, true);
        scratch_release(mark);
    }
}

const char *json_of(const struct rdm1_report *report)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    rdm1_json *json = rdm1_json_document();

    rdm1_report_members(json, report);
    rdm1_json_write(out, json, false);
    fclose(out);
    return scratch_keep(text, free);
}

int peer_of(const struct rdm1_connection *connection, int side)
{
    connection = rdm1_connection_resolve(connection, &side);

    const struct rdm1_endpoint *end = &connection->ends.end[side];
    return end->address[end->family == RDM1_IPV6   ? 15
                        : end->family == RDM1_IPV4 ? 3
                                                   : 1] == SERVER_HOST
               ? SERVER
               : CLIENT;
}

uint32_t connection_of_frame(const struct run *run, uint32_t frame)
{
    const struct rdm1_connection *connection = g_hash_table_lookup(run->members, GUINT_TO_POINTER(frame));

    return connection ? rdm1_connection_resolve(connection, NULL)->id : 0;
}

uint32_t xid_of_frame(const struct run *run, uint32_t frame)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(run->xids, GUINT_TO_POINTER(frame)));
}
