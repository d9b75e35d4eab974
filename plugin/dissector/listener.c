/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "listener.h"

#include "payload.h"
#include "preferences.h"

static uint32_t current_frame(const struct listening *l)
{
    return l->pinfo ? l->pinfo->num : 0;
}

/* The offset of these bytes in the current packet's data source, or -1 if they lie elsewhere. */
static int offset_of(const struct listening *l, const uint8_t *bytes)
{
    uintptr_t offset = l->pinfo ? (uintptr_t)bytes - (uintptr_t)l->located->source.bytes : 0;

    if (!l->pinfo || offset >= l->located->source.captured)
        return -1;
    results_of(l->pinfo->num)->source = l->located->source_number;
    return (int)offset;
}

static bool is_from_peer(const struct listening *l, const struct message_result *message)
{
    const struct rdm1_endpoint *receiver = &message->connection->ends.end[!message->side];

    if (!l->pinfo || !l->located->captured.unwrapped)
        return false;
    return rdm1_has_queue_pairs(message->connection->transport)
               ? !rdm1_same_host(receiver, &l->located->packet.ends.end[1])
               : !rdm1_same_end(receiver, &l->located->packet.ends.end[1]);
}

static void on_serves(void *context _U_, uint32_t frame, uint32_t xid)
{
    const struct result *last = results_of(frame)->last;

    if (!last || last->kind != RESULT_XID || last->xid != xid)
        ((struct result *)results_add(frame, RESULT_XID, sizeof(struct result)))->xid = xid;
}

static void link_rpc(const struct listening *l, uint32_t frame, struct rpc_result *rpc)
{
    const struct message_result *message = rpc->message;

    rpc->head.from_peer = is_from_peer(l, message);
    results_link(frame, &rpc->head);
    kept_note_shown(&rpc->kept);
    results_release_rpc(rpc);
    if (rpc->reassembled && message->exchange)
        message->exchange->shown_in[message->role == RDM1_REPLY] = frame;
}

static void on_member(void *context, struct rdm1_connection *connection, uint32_t frame, int side)
{
    const struct listening *l = context;
    wmem_list_t *waiting =
        l->waiting && frame == current_frame(l) ? wmem_map_remove(l->waiting, connection) : NULL;

    results_hold_connection(connection);
    results_of(frame)->connection = connection;
    results_of(frame)->side = (uint8_t)side;
    for (wmem_list_frame_t *item = waiting ? wmem_list_head(waiting) : NULL; item;
         item = wmem_list_frame_next(item))
        link_rpc(l, frame, wmem_list_frame_data(item));
    if (waiting)
        wmem_destroy_list(waiting);
}

/*
 * Attaches an RPC message to the current packet if that is of the same connection, and otherwise to the
 * connection's next packet. A single pass cannot go back to an earlier one.
 */
static void place_rpc(struct listening *l, struct rpc_result *rpc)
{
    const struct rdm1_connection *connection = rdm1_connection_resolve(rpc->message->connection, NULL);

    if (l->pinfo && results_of(l->pinfo->num)->connection == connection) {
        link_rpc(l, l->pinfo->num, rpc);
        return;
    }
    l->waiting = l->waiting ? l->waiting : wmem_map_new(wmem_file_scope(), g_direct_hash, g_direct_equal);
    if (!wmem_map_contains(l->waiting, connection))
        wmem_map_insert(l->waiting, connection, wmem_list_new(wmem_file_scope()));
    wmem_list_append(wmem_map_lookup(l->waiting, connection), rpc);
}

static void link_to_sends(gpointer connection _U_, gpointer waiting, gpointer listening)
{
    for (wmem_list_frame_t *item = wmem_list_head(waiting); item; item = wmem_list_frame_next(item)) {
        struct rpc_result *rpc = wmem_list_frame_data(item);
        link_rpc(listening, rpc->message->frame, rpc);
    }
}

void listener_finish(struct listening *l)
{
    if (l->waiting)
        wmem_map_foreach(g_steal_pointer(&l->waiting), link_to_sends, l);
}

static struct rpc_result *rpc_new(struct message_result *message, uint32_t frame_count)
{
    struct rpc_result *rpc = results_alloc(sizeof *rpc + frame_count * sizeof(uint32_t));

    rpc->head = (struct result){.kind = RESULT_RPC, .xid = message->head.xid};
    rpc->message = message;
    message->references++;
    rpc->frame_count = frame_count;
    return rpc;
}

static void on_whole(void *context, const struct rdm1_whole_message *whole)
{
    if (!whole->message)
        return;

    struct rpc_result *rpc = rpc_new(whole->message, whole->frame_count);
    kept_hold(&rpc->kept, g_bytes_ref(whole->bytes), MIN(whole->data_at, KEPT_RPC_HEADERS));
    rpc->length = MAX(whole->length, rpc->kept.size);
    rpc->reassembled = true;
    for (uint32_t i = 0; i < whole->frame_count; i++)
        rpc->frames[i] = whole->frames[i];
    place_rpc(context, rpc);
}

static struct exchange *update_exchange(struct rdm1_exchange *live)
{
    struct exchange *exchange = live->user ? live->user : results_alloc(sizeof *exchange);

    exchange->references += !live->user;
    live->user = exchange;
    exchange->xid = live->xid;
    exchange->call_frame = live->call_frame;
    exchange->procedure = live->procedure;
    exchange->response_ns = live->response_ns;
    exchange->transfer_ns = live->chunks_ns;
    exchange->offered = live->offered;
    exchange->moved = live->moved;
    return exchange;
}

/* The engine has finished with the exchange, once it has delivered the call's chunks. */
static void end_exchange(struct exchange *exchange)
{
    if (exchange->call)
        results_release_message(g_steal_pointer(&exchange->call));
    results_release_exchange(exchange);
}

static void on_unanswered(void *context _U_, const struct rdm1_exchange *live, enum rdm1_evidence_gap gap _U_)
{
    if (live->user)
        end_exchange(live->user);
}

static struct chunk_totals *total_chunks(const struct rdm1_message *m)
{
    struct chunk_totals totals = {{m->reads.bytes, m->writes.bytes, m->reply.bytes},
                                  {m->reads.chunks > 0, m->writes.chunks > 0, m->reply.chunks > 0}};

    return rdm1_has_chunks(m) ? memcpy(results_alloc(sizeof totals), &totals, sizeof totals) : NULL;
}

/* Links an earlier packet's last part to the frame in which its RDM1 frame was reassembled. */
static void link_part(uint32_t frame, uint32_t reassembled_in)
{
    struct result *last = results_of(frame)->last, *result = last;
    struct part_result *part = NULL;

    while (result) {
        result = result->next;
        part = result->kind == RESULT_PART ? (struct part_result *)result : part;
        result = result == last ? NULL : result;
    }
    if (part && part->reassembled_in == 0)
        part->reassembled_in = reassembled_in;
}

static struct reassembly *keep_bytes(const struct rdm1_event *event, const struct message_result *message)
{
    uint32_t prefix = message_prefix(message);
    /* An RDM1 frame that was held behind a hole lay in a single, earlier packet. */
    bool held = event->frame_count == 0 && event->frame != message->frame;
    uint32_t count = held ? 1 : event->frame_count;
    struct reassembly *reassembly = results_alloc(sizeof *reassembly + count * sizeof(uint32_t));

    kept_hold(&reassembly->kept,
              g_bytes_new(event->send.message->bytes - prefix, prefix + (size_t)message->captured),
              prefix + event->send.message->decoded + KEPT_RPC_HEADERS);
    kept_note_shown(&reassembly->kept);
    reassembly->frame_count = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t frame = reassembly->frames[i] = held ? event->frame : event->frames[i];
        if (frame == message->frame)
            continue;
        link_part(frame, message->frame);
        if (message->captured >= RDM1_AT_VERSION)
            on_serves(NULL, frame, message->head.xid);
    }
    return reassembly;
}

static void *on_send(void *context, const struct rdm1_event *event)
{
    const struct listening *l = context;
    const struct rdm1_message *m = event->send.message;
    uint32_t frame = event->frame;

    /*
     * Show the message on the current packet only if that is of its connection. A flow that a limit or a
     * successor ends releases its messages during another connection's packet.
     */
    if (l->pinfo && results_of(l->pinfo->num)->connection == event->connection)
        frame = l->pinfo->num;

    /* The engine has the reference until it analyses the message, which it may queue first. */
    struct message_result *message = results_alloc(sizeof *message);
    message->head.kind = RESULT_MESSAGE;
    message->references = 1;
    results_link(frame, &message->head);
    results_hold_connection(event->connection);
    message->head.xid = m->xid;
    message->connection = event->connection;
    message->side = (uint8_t)event->side;
    message->frame = frame;
    message->chunks = total_chunks(m);
    message->captured = m->captured;
    message->length = m->length;
    message->encoding = (uint8_t)m->encoding;
    message->proc = m->decoded < RDM1_FIXED_SIZE ? PROC_OTHER : (uint8_t)MIN(m->proc, PROC_OTHER);
    message->lossy = m->zero_positions + m->empty_write_chunks > 0;
    message->cut = event->send.damage == RDM1_CUT_PACKETS;
    if (preference_value(RDM1_PREFERENCE_REASSEMBLE) && message_is_native(message) && rdm1_is_reduced(m))
        message->rpc_place = RPC_LATER;

    int offset = offset_of(l, m->bytes - message_prefix(message));
    message->offset = (uint32_t)MAX(offset, 0);
    if (offset < 0) {
        message->reassembly = keep_bytes(event, message);
        message->head.from_peer = frame == current_frame(l) && is_from_peer(l, message);
    }
    return message;
}

/* Defers an inline reply, since the RPC dissector can decode a reply only after its call. */
static void show_reply_later(struct listening *l, struct message_result *reply, const struct rdm1_message *m)
{
    struct missing_data missing = payload_missing(reply, m);
    struct rdm1_span bytes = payload_rpc_message(m, &missing);
    struct rpc_result *rpc = rpc_new(reply, 0);

    reply->rpc_place = RPC_LATER;
    kept_hold(&rpc->kept, g_bytes_new(bytes.bytes, bytes.captured), KEPT_RPC_HEADERS);
    rpc->length = bytes.length;
    place_rpc(l, rpc);
}

static void on_message(void *context, const struct rdm1_message_info *info)
{
    struct listening *l = context;
    const struct rdm1_message *m = info->event->send.message;
    struct message_result *message = info->event->send.user;

    if (!message)
        return;

    struct exchange *exchange = info->exchange ? update_exchange(info->exchange) : NULL;
    bool reply = info->role == RDM1_REPLY, inline_reply = rdm1_rpc_type(m) == RDM1_RPC_REPLY;
    bool reassembled =
        preference_value(RDM1_PREFERENCE_REASSEMBLE) && message_is_native(message) && rdm1_is_reduced(m);
    message->analysed = true;
    message->exchange = exchange;
    message->role = (uint8_t)info->role;
    message->backchannel = info->backchannel;
    message->inflight = info->account.inflight;
    message->account = (struct account){info->account.starved_ns, info->account.grant, info->account.new_call,
                                        info->account.grants};
    message->has_grant = info->has_grant;
    message->granted = info->granted;
    if (exchange && reply) {
        exchange->reply_frame = info->event->frame;
        exchange->reply_inline = inline_reply;
    } else if (exchange && exchange->conversation == 0) {
        exchange->conversation = message->conversation;
    }
    if (l->pinfo && message->frame != l->pinfo->num) {
        struct analysis_result *late = results_add(l->pinfo->num, RESULT_ANALYSIS, sizeof *late);
        late->head.visibility = SHOWN_ON_FIRST_PASS;
        late->head.xid = m->xid;
        late->message = message;
    }
    if (exchange && reply && reassembled && l->pinfo)
        exchange->shown_in[1] = l->pinfo->num;
    if (inline_reply && !reassembled &&
        (message->rpc_place == RPC_LATER ||
         (message->rpc_place == RPC_UNDECIDED && exchange && exchange->shown_in[0] == message->frame)))
        show_reply_later(l, message, m);
    if (exchange)
        exchange->references++;
    if (exchange && reply)
        end_exchange(exchange);
    /* The engine needs a call again when its chunks have been read. */
    if (exchange && info->account.new_call)
        exchange->call = message;
    else
        results_release_message(message);
}

static void add_finding(uint32_t frame, const struct rdm1_finding *finding, enum visibility visibility)
{
    struct finding_result *result = results_add(frame, RESULT_FINDING, sizeof *result);

    result->head.visibility = (uint8_t)visibility;
    result->head.xid = finding->xid;
    result->finding = finding;
}

/*
 * Shows a finding's new state on the current packet, since a single pass cannot return to the finding's own
 * packet.
 */
static void show_on_current_packet(const struct listening *l, const struct rdm1_finding *finding)
{
    uint32_t current = current_frame(l);

    if (current == 0 || current == finding->frame)
        return;
    if (finding->revision > 0 && results_has_finding(current, finding))
        return;
    add_finding(current, finding,
                finding->state == RDM1_FINDING_WITHDRAWN ? SHOWN_AS_WITHDRAWN : SHOWN_ON_FIRST_PASS);
}

static void on_finding(void *context, struct rdm1_finding *finding)
{
    struct message_result *message = finding->message;

    if (finding->revision > 0) {
        if (finding->state != RDM1_FINDING_CLOSED && rdm1_rules[finding->rule].severity != RDM1_NOTE)
            show_on_current_packet(context, finding);
        return;
    }
    results_hold_finding(finding);
    if (finding->call_frame != 0 && finding->call_frame != finding->frame)
        add_finding(finding->call_frame, finding, SHOWN_ON_LATER_PASSES);
    if (!message) {
        add_finding(finding->frame, finding, SHOWN_ALWAYS);
        show_on_current_packet(context, finding);
        return;
    }

    struct finding_result **end = &message->findings;
    while (*end)
        end = &(*end)->sibling;
    *end = results_alloc(sizeof **end);
    (*end)->finding = finding;
}

static void on_part(void *context, enum rdm1_part part, const uint8_t *bytes, uint32_t size)
{
    int offset = offset_of(context, bytes);

    if (offset < 0)
        return;

    struct part_result *result = (struct part_result *)results_of(current_frame(context))->last;
    if (!result || result->head.kind != RESULT_PART || result->part != part) {
        result = results_add(current_frame(context), RESULT_PART, sizeof *result);
        result->part = part;
        result->offset = (uint32_t)offset;
    }
    result->size += size;
}

static void on_resent(void *context, uint32_t original)
{
    struct resend_result *result = results_add(current_frame(context), RESULT_RESEND, sizeof *result);

    result->original = original;
}

static void on_psn_gap(void *context)
{
    results_of(current_frame(context))->psn_gap = true;
}

static void on_transfer(void *context _U_, const struct rdm1_transfer_info *info)
{
    const struct rdm1_event *event = info->event;
    struct transfer_result *result = results_add(event->frame, RESULT_TRANSFER, sizeof *result);

    *result = (struct transfer_result){result->head, update_exchange(info->exchange),
                                       info->chunk,  info->segment,
                                       info->handle, info->start,
                                       info->length, (uint8_t)info->kind,
                                       info->data};
    result->head.xid = info->exchange->xid;
    for (uint32_t i = 0; i < event->frame_count; i++)
        if (event->frames[i] != event->frame)
            on_serves(NULL, event->frames[i], info->exchange->xid);
}

static void on_private_data(void *context, const struct rdm1_private_data *data)
{
    if (current_frame(context) == 0)
        return;

    struct private_data_result *result =
        results_add(current_frame(context), RESULT_PRIVATE_DATA, sizeof *result);
    result->data = *data;
    result->offset = offset_of(context, data->bytes);
}

void listener_connect(struct rdm1_observer *observer, struct rdm1_listener *listener)
{
    observer->send = on_send;
    observer->part = on_part;
    observer->resent = on_resent;
    observer->psn_gap = on_psn_gap;
    observer->private_data = on_private_data;
    observer->member = on_member;
    observer->serves = listener->serves = on_serves;
    listener->message = on_message;
    listener->finding = on_finding;
    listener->unanswered = on_unanswered;
    listener->transfer = on_transfer;
    listener->whole = preference_value(RDM1_PREFERENCE_REASSEMBLE) ? on_whole : NULL;
}
