/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "show.h"

#include "analysis_tree.h"
#include "core/codec/decode.h"
#include "core/codec/encoding.h"
#include "fields.h"
#include "findings.h"
#include "header_tree.h"
#include "hooks/locate.h"
#include "hooks/rpc.h"
#include "info.h"
#include "payload.h"
#include "reassembly_tree.h"
#include "statistics.h"

static int proto_rdm1 = -1, hf_sender, ett_rdm1;

/*
 * Wireshark slows down with each data source of a packet, and a packet that ends a long wait could have very
 * many.
 */
enum {
    MAX_DATA_SOURCES = 5000
};

/*
 * The frame that the current dissection has shown, or 0, since a packet can reach several entry points.
 * p_add_proto_data would cost a hundredth of tshark's time.
 */
static uint32_t shown_frame;

/* The packet that is being shown. */
struct view {
    packet_info *pinfo;
    proto_tree *root;
    tvbuff_t *tvb;
    const struct rdm1_connection *connection; /* or NULL */
    struct info info;
    unsigned sources;
    proto_tree *analysis; /* the first rfc8166 subtree for the packet's connection */
    wmem_map_t *xids;     /* the XIDs that have been shown */
};

static proto_tree *add_analysis(struct view *view, const struct rdm1_connection *connection)
{
    proto_tree *tree = analysis_tree_add(view->root, view->tvb, connection);

    if (!view->analysis && connection && view->connection &&
        rdm1_connection_resolve(connection, NULL) == rdm1_connection_resolve(view->connection, NULL))
        view->analysis = tree;
    return tree;
}

static void add_xid(struct view *view, proto_tree *tree, uint32_t xid)
{
    if (!tree)
        return;
    analysis_tree_add_xid(tree, view->tvb, xid);
    view->xids = view->xids ? view->xids : wmem_map_new(view->pinfo->pool, g_direct_hash, g_direct_equal);
    wmem_map_insert(view->xids, GUINT_TO_POINTER(xid), view);
}

/*
 * Adds a message's analysis and findings. `message` is its offset in `tvb`, or -1. `framing` is the tree of
 * its RDM1 frame, or NULL.
 */
static void show_analysis(struct view *view, const struct message_result *result, tvbuff_t *tvb, int message,
                          proto_tree *framing)
{
    proto_tree *tree = add_analysis(view, result->connection);

    if (result->captured >= RDM1_AT_VERSION)
        add_xid(view, tree, result->head.xid);
    analysis_tree_add_message(tree, view->tvb, result, PINFO_FD_VISITED(view->pinfo));
    for (const struct finding_result *f = result->findings; f; f = f->sibling) {
        bool of_framing = rdm1_rules[f->finding->rule].of_framing;
        if (of_framing || analysis_tree_enabled())
            finding_show(f->finding, tvb, message, view->pinfo, of_framing && framing ? framing : tree);
    }
}

static void show_packet_finding(struct view *view, const struct rdm1_finding *finding)
{
    bool of_framing = rdm1_rules[finding->rule].of_framing;
    proto_tree *tree = NULL;

    if (of_framing && !rdm1_is_native(finding->connection->transport)) {
        proto_item *item = proto_tree_add_item(view->root, proto_rdm1, view->tvb, 0, 0, ENC_NA);
        proto_item_append_text(item, ", %s", rdm1_rules[finding->rule].name);
        tree = proto_item_add_subtree(item, ett_rdm1);
    } else {
        tree = view->analysis && finding->connection == view->connection
                   ? view->analysis
                   : add_analysis(view, finding->connection);
    }
    if (of_framing || analysis_tree_enabled())
        finding_show(finding, view->tvb, -1, view->pinfo, tree);
}

static tvbuff_t *add_source(struct view *view, struct rdm1_span bytes, const char *name,
                            const uint32_t *frames, uint32_t frame_count)
{
    tvbuff_t *tvb = tvb_new_child_real_data(view->tvb, bytes.bytes, bytes.captured, (int)bytes.length);

    if (++view->sources > MAX_DATA_SOURCES) {
        view->root = NULL;
        return tvb;
    }
    if (bytes.captured > 0)
        add_new_data_source(view->pinfo, tvb, name);
    for (uint32_t i = 0; i < frame_count; i++)
        compat_depend_on(view->pinfo, frames[i]);
    return tvb;
}

/* The bytes of the message that are available, without the RDM1 prefix. */
static uint32_t available(const struct message_result *result)
{
    const struct reassembly *reassembly = result->reassembly;

    return reassembly ? reassembly->kept.size - MIN(reassembly->kept.size, message_prefix(result))
                      : result->captured;
}

static tvbuff_t *bytes_of(struct view *view, const struct message_result *result)
{
    const struct reassembly *reassembly = result->reassembly;
    uint32_t captured = message_prefix(result) + result->captured,
             length = message_prefix(result) + result->length;

    if (reassembly)
        return add_source(view, (struct rdm1_span){reassembly->kept.bytes, reassembly->kept.size, length},
                          message_is_native(result) ? "Reassembled Send" : "Reassembled RDM1 frame",
                          reassembly->frames, reassembly->frame_count);
    if (captured == length)
        return tvb_new_subset_length(view->tvb, (int)result->offset, (int)length);
    /*
     * A mirror port gives the cut length as the wire length, so a subset tvb would be called malformed. Make
     * a new one.
     */
    return tvb_new_child_real_data(view->tvb, tvb_get_ptr(view->tvb, (int)result->offset, (int)captured),
                                   captured, (int)length);
}

static void reverse_direction(packet_info *pinfo)
{
    address *pairs[][2] = {{&pinfo->src, &pinfo->dst}, {&pinfo->net_src, &pinfo->net_dst}};
    uint32_t port = pinfo->srcport;

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        address source = *pairs[i][0];
        *pairs[i][0] = *pairs[i][1];
        *pairs[i][1] = source;
    }
    pinfo->srcport = pinfo->destport;
    pinfo->destport = port;
}

static bool hand_to_rpc(struct view *view, tvbuff_t *rpc, struct message_result *result, bool from_peer,
                        bool quiet)
{
    if (from_peer)
        reverse_direction(view->pinfo);

    bool named = rpc_dissect(rpc, view->pinfo, view->root, result, quiet);
    if (from_peer)
        reverse_direction(view->pinfo);
    return named;
}

static proto_tree *add_rdm1_frame(const struct view *view, tvbuff_t *tvb, const struct message_result *result,
                                  const struct rdm1_message *m, const struct missing_data *missing)
{
    proto_tree *tree =
        proto_item_add_subtree(proto_tree_add_item(view->root, proto_rdm1, tvb, 0, -1, ENC_NA), ett_rdm1);
    char sender[RDM1_ENDPOINT_TEXT_SIZE];

    if (m->decoded >= RDM1_FIXED_SIZE && rdm1_proc_name(m->proc))
        proto_item_append_text(tree, ", %s", rdm1_proc_name(m->proc));
    if (m->decoded >= RDM1_AT_VERSION)
        proto_item_append_text(tree, ", XID 0x%08x", m->xid);
    header_tree_add(tree, tvb, m);
    if (result->reassembly)
        reassembly_tree_add_carriers(tree, tvb, result->reassembly);
    payload_add_fields(tree, tvb, m, missing);
    if (result->head.from_peer)
        generated(proto_tree_add_string(tree, hf_sender, tvb, 0, 0,
                                        rdm1_connection_end(result->connection, result->side, sender)));
    return tree;
}

/*
 * Whether the RPC message is dissected on this packet, which is decided once. An unpaired reply waits for the
 * analysis, unless RPC knows its call and it has no Write chunk data.
 */
static bool has_rpc_here(struct message_result *result, const struct rdm1_message *m)
{
    if (result->rpc_place == RPC_UNDECIDED)
        result->rpc_place = result->analysed || rdm1_rpc_type(m) != RDM1_RPC_REPLY ||
                                    (m->writes.bytes == 0 && rpc_knows_call(result))
                                ? RPC_HERE
                                : RPC_LATER;
    return result->rpc_place == RPC_HERE && rdm1_rpc_type(m) != RDM1_RPC_UNKNOWN;
}

static void show_message(struct view *view, struct message_result *result)
{
    /* A separate tvb is costly, and without a tree most messages do not need one. */
    bool in_place = !view->root && !result->findings && !result->reassembly && !result->chunks &&
                    result->captured == result->length;
    tvbuff_t *tvb = in_place ? view->tvb : bytes_of(view, result);
    uint32_t start = message_prefix(result) + (in_place ? result->offset : 0);
    uint32_t captured = available(result);
    const uint8_t *bytes = captured > 0 ? tvb_get_ptr(tvb, (int)start, (int)captured) : (const uint8_t *)"";
    bool is_rdm1 = !message_is_native(result), named = false;
    struct rdm1_message m;

    if (result->lossy)
        rdm1_decode_forced(&m, bytes, captured, result->length, RDM1_COMPACT);
    else
        rdm1_decode(&m, bytes, captured, result->length, result->encoding);

    struct missing_data missing = payload_missing(result, &m);
    bool here = has_rpc_here(result, &m);
    show_analysis(view, result, tvb, (int)start,
                  view->root && is_rdm1 ? add_rdm1_frame(view, tvb, result, &m, &missing) : NULL);
    if (captured < result->captured)
        reassembly_tree_add_not_kept(view->root, tvb);
    if (is_rdm1 || here)
        info_begin_message(&view->info, is_rdm1, result->head.from_peer);
    if (here) {
        struct rdm1_span rpc = payload_rpc_message(&m, &missing);
        named = hand_to_rpc(
            view,
            tvb_new_subset_length_caplen(tvb, (int)(start + m.decoded), (int)rpc.captured, (int)rpc.length),
            result, result->head.from_peer,
            missing.bytes > 0 || captured < result->captured || (m.captured < m.length && !result->cut));
    }
    if (is_rdm1)
        info_name_message(&view->info, named, result, &m, missing.bytes);
    if (captured < result->captured)
        info_not_kept(&view->info, result);
    if (is_rdm1)
        info_findings(&view->info, result);
}

static void show_rpc(struct view *view, const struct rpc_result *rpc)
{
    const struct kept_bytes *kept = &rpc->kept;
    tvbuff_t *tvb =
        add_source(view, (struct rdm1_span){kept->bytes, kept->size, rpc->length},
                   rpc->reassembled ? "Reassembled RPC message" : "RPC reply", rpc->frames, rpc->frame_count);

    compat_depend_on(view->pinfo, rpc->message->frame);
    if (rpc->reassembled)
        reassembly_tree_add_rpc(view->root, tvb, rpc);
    if (!kept->owner)
        reassembly_tree_add_not_kept(view->root, tvb);
    if (kept->size < 2 * sizeof(uint32_t))
        return;
    info_begin_message(&view->info, false, rpc->head.from_peer);
    hand_to_rpc(view, tvb, rpc->message, rpc->head.from_peer,
                !kept->owner || (!rpc->reassembled && kept->size < rpc->length));
    if (!kept->owner)
        info_not_kept(&view->info, rpc->message);
}

static void show_result(struct view *view, struct result *result, bool handed)
{
    const struct part_result *part = (const struct part_result *)result;
    proto_tree *tree = NULL;

    switch ((enum result_kind)result->kind) {
    case RESULT_MESSAGE:
        show_message(view, (struct message_result *)result);
        break;
    case RESULT_ANALYSIS:
        show_analysis(view, results_analysed(result), view->tvb, -1, NULL);
        break;
    case RESULT_RPC:
        show_rpc(view, (const struct rpc_result *)result);
        break;
    case RESULT_FINDING:
        show_packet_finding(view, ((const struct finding_result *)result)->finding);
        if (view->info.is_rdm1)
            info_packet_finding(&view->info, ((const struct finding_result *)result)->finding);
        break;
    case RESULT_PART:
        if (!handed && part->part == RDM1_PART_REPEATED)
            break;
        reassembly_tree_add_part(view->root, view->tvb, part);
        info_part(&view->info, part);
        break;
    case RESULT_TRANSFER:
        tree = add_analysis(view, view->connection);
        add_xid(view, tree, result->xid);
        analysis_tree_add_transfer(tree, view->tvb, (const struct transfer_result *)result);
        break;
    case RESULT_PRIVATE_DATA:
        analysis_tree_add_private_data(add_analysis(view, view->connection), view->tvb,
                                       (const struct private_data_result *)result);
        break;
    case RESULT_XID:
    case RESULT_RESEND:
        break;
    }
}

/* Marks a retransmission. TCP marks its own, so there only the link to the original is added. */
static void show_resend(const struct view *view, const struct resend_result *resend)
{
    if (view->connection && rdm1_has_queue_pairs(view->connection->transport)) {
        analysis_tree_add_resent(view->analysis, view->tvb);
        col_append_str(view->pinfo->cinfo, COL_INFO, " [Sent again]");
    }
    analysis_tree_add_original(view->analysis, view->tvb, resend->original);
}

/* Adds every packet's connection and XIDs, and the Info text that the RPC dissector would have cleared. */
static void show_packet_fields(struct view *view)
{
    const struct packet_results *packet = results_find(view->pinfo->num);

    if (!view->analysis && view->connection)
        add_analysis(view, view->connection);
    if (view->connection)
        analysis_tree_add_packet(view->analysis, view->tvb, packet);
    if (view->connection && packet->psn_gap)
        col_append_str(view->pinfo->cinfo, COL_INFO, " [PSN gap]");
    for (const struct result *result = results_first(view->pinfo); result && !tree_is_full(view->root);
         result = results_next(view->pinfo, result)) {
        const struct message_result *message = results_analysed(result);
        const struct rdm1_finding *finding =
            result->kind == RESULT_FINDING ? ((const struct finding_result *)result)->finding : NULL;

        if ((result->kind == RESULT_XID || result->kind == RESULT_RPC) &&
            !(view->xids && wmem_map_contains(view->xids, GUINT_TO_POINTER(result->xid))))
            add_xid(view, view->analysis, result->xid);
        if (result->kind == RESULT_RESEND)
            show_resend(view, (const struct resend_result *)result);
        if (finding && !view->info.is_rdm1)
            info_packet_finding(&view->info, finding);
        if (message && (result->kind == RESULT_ANALYSIS || message_is_native(message)))
            info_findings(&view->info, message);
    }
}

static void show_packet(packet_info *pinfo, proto_tree *root, bool handed)
{
    const struct packet_results *packet = results_find(pinfo->num);

    if (!packet)
        return;

    struct view view = {pinfo, root, locate_source(pinfo, packet->source), packet->connection,
                        .info = {pinfo->cinfo, .is_rdm1 = handed}};
    if (!view.tvb ||
        (view.connection && rdm1_is_native(view.connection->transport) && !analysis_tree_enabled()))
        return;
    for (struct result *result = results_first(pinfo); result; result = results_next(pinfo, result)) {
        if (tree_is_full(view.root))
            view.root = NULL;
        show_result(&view, result, handed);
    }
    info_end(&view.info);
    if (view.root || pinfo->cinfo)
        show_packet_fields(&view);
    statistics_tap(pinfo);
}

void show(packet_info *pinfo, proto_tree *root, bool handed)
{
    if (shown_frame == pinfo->num)
        return;
    shown_frame = pinfo->num;
    show_packet(pinfo, root, handed);
}

void show_last(packet_info *pinfo, proto_tree *root)
{
    bool shown = shown_frame == pinfo->num;

    shown_frame = 0;
    if (!shown)
        show_packet(pinfo, root, false);
}

void show_register(int proto)
{
    static hf_register_info fields[] = {
        FIELD(hf_sender, "Sent by", "rdm1.sender", FT_STRING, BASE_NONE, NULL,
              "The sender of the RDM1 frame, when it is shown on a packet from the other end"),
    };

    proto_rdm1 = proto;
    fields_register(proto, fields, G_N_ELEMENTS(fields));
    subtree_register(&ett_rdm1);
}
