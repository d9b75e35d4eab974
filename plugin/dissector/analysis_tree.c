/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis_tree.h"

#include <epan/conversation_filter.h>

#include "fields.h"
#include "hooks/procedure.h"

static int proto_rfc8166 = -1, ett_analysis;
static int hf_connection, hf_xid, hf_reply, hf_procedure, hf_call_in, hf_reply_in, hf_time, hf_inflight,
    hf_granted;
static int hf_backchannel, hf_offered, hf_moved, hf_transfer_time, hf_reassembled_in, hf_resent;
static int hf_sender, hf_original, hf_no_reply, hf_psn_gap;
static int hf_rdma_call_in, hf_rdma_chunk, hf_rdma_segment, hf_rdma_handle, hf_rdma_start, hf_rdma_length;
static int hf_private_send, hf_private_receive, hf_private_invalidate;

static void add_time(proto_tree *tree, int field, tvbuff_t *tvb, int64_t ns)
{
    nstime_t time = nstime_of(ns);

    generated(proto_tree_add_time(tree, field, tvb, 0, 0, &time));
}

static void add_procedure(proto_tree *tree, tvbuff_t *tvb, const struct exchange *exchange)
{
    char name[RDM1_NAME_SIZE];

    if (!exchange || exchange->procedure.program == 0)
        return;
    generated(
        proto_tree_add_string(tree, hf_procedure, tvb, 0, 0, procedure_name(&exchange->procedure, name)));
    proto_item_append_text(tree, ", %s", name);
}

void analysis_tree_add_message(proto_tree *tree, tvbuff_t *tvb, const struct message_result *message,
                               bool later_pass)
{
    const struct exchange *exchange = message->exchange;
    bool reply = message->role == RDM1_REPLY;

    if (!tree || message->role == RDM1_NEITHER)
        return;
    generated(proto_tree_add_boolean(tree, hf_reply, tvb, 0, 0, reply));
    add_procedure(tree, tvb, exchange);
    proto_item_append_text(tree, "%s%s, %u in flight", exchange && exchange->procedure.program ? " " : ", ",
                           reply ? "reply" : "call", message->inflight);
    generated(proto_tree_add_boolean(tree, hf_backchannel, tvb, 0, 0, message->backchannel));
    if (exchange && reply) {
        add_generated(tree, hf_call_in, tvb, exchange->call_frame);
        add_time(tree, hf_time, tvb, exchange->response_ns);
    } else if (exchange && exchange->reply_frame != 0) {
        add_generated(tree, hf_reply_in, tvb, exchange->reply_frame);
    } else if (exchange && later_pass) {
        generated(proto_tree_add_item(tree, hf_no_reply, tvb, 0, 0, ENC_NA));
    }
    add_generated(tree, hf_inflight, tvb, message->inflight);
    if (message->has_grant) {
        add_generated(tree, hf_granted, tvb, message->granted);
        proto_item_append_text(tree, " of %u granted", message->granted);
    }
    if (!exchange || exchange->offered == 0)
        return;
    if (!reply && exchange->shown_in[0] != 0)
        add_generated(tree, hf_reassembled_in, tvb, exchange->shown_in[0]);
    generated(proto_tree_add_uint64(tree, hf_offered, tvb, 0, 0, exchange->offered));
    /* The bytes moved are shown only on the reply, since a single pass does not know them at the call. */
    if (reply)
        generated(proto_tree_add_uint64(tree, hf_moved, tvb, 0, 0, exchange->moved));
    if (reply && exchange->moved > 0)
        add_time(tree, hf_transfer_time, tvb, exchange->transfer_ns);
}

void analysis_tree_add_transfer(proto_tree *tree, tvbuff_t *tvb, const struct transfer_result *transfer)
{
    uint32_t shown_in = transfer->exchange->shown_in[transfer->kind != RDM1_READ_CHUNK];
    char chunk[48] = "reply chunk";

    if (!tree)
        return;
    if (transfer->kind != RDM1_REPLY_CHUNK)
        snprintf(chunk, sizeof chunk, "%s %u",
                 transfer->kind == RDM1_READ_CHUNK ? "read chunk at position" : "write chunk",
                 transfer->chunk);
    proto_item_append_text(tree, ", RDMA %s for the call in frame %u",
                           transfer->kind != RDM1_READ_CHUNK ? "Write"
                           : transfer->data                  ? "Read response"
                                                             : "Read request",
                           transfer->exchange->call_frame);
    add_procedure(tree, tvb, transfer->exchange);
    add_generated(tree, hf_rdma_call_in, tvb, transfer->exchange->call_frame);
    generated(proto_tree_add_string(tree, hf_rdma_chunk, tvb, 0, 0, chunk));
    add_generated(tree, hf_rdma_segment, tvb, transfer->segment);
    add_generated(tree, hf_rdma_handle, tvb, transfer->handle);
    add_generated(tree, hf_rdma_start, tvb, transfer->start);
    add_generated(tree, hf_rdma_length, tvb, transfer->length);
    if (transfer->data && shown_in != 0)
        add_generated(tree, hf_reassembled_in, tvb, shown_in);
}

void analysis_tree_add_private_data(proto_tree *tree, tvbuff_t *tvb, const struct private_data_result *result)
{
    int size = result->offset >= 0, at = MAX(result->offset, 0);

    proto_item_append_text(tree, ", private data (RFC 8797)");
    proto_tree_add_boolean(tree, hf_private_invalidate, tvb, at + 5 * size, size, result->data.invalidate);
    proto_tree_add_uint(tree, hf_private_send, tvb, at + 6 * size, size, result->data.send_size);
    proto_tree_add_uint(tree, hf_private_receive, tvb, at + 7 * size, size, result->data.receive_size);
}

bool analysis_tree_enabled(void)
{
    return proto_is_protocol_enabled(find_protocol_by_id(proto_rfc8166));
}

proto_tree *analysis_tree_add(proto_tree *root, tvbuff_t *tvb, const struct rdm1_connection *connection)
{
    if (!root || !analysis_tree_enabled())
        return NULL;

    proto_tree *tree =
        proto_item_add_subtree(proto_tree_add_item(root, proto_rfc8166, tvb, 0, 0, ENC_NA), ett_analysis);
    /* NFS on plain TCP has a finding, but no connection number. */
    if (connection && rdm1_connection_resolve(connection, NULL)->id != 0)
        add_generated(tree, hf_connection, tvb, rdm1_connection_resolve(connection, NULL)->id);
    return tree;
}

void analysis_tree_add_xid(proto_tree *tree, tvbuff_t *tvb, uint32_t xid)
{
    add_generated(tree, hf_xid, tvb, xid);
}

void analysis_tree_add_resent(proto_tree *tree, tvbuff_t *tvb)
{
    generated(proto_tree_add_item(tree, hf_resent, tvb, 0, 0, ENC_NA));
}

void analysis_tree_add_original(proto_tree *tree, tvbuff_t *tvb, uint32_t frame)
{
    if (frame != 0)
        add_generated(tree, hf_original, tvb, frame);
}

void analysis_tree_add_packet(proto_tree *tree, tvbuff_t *tvb, const struct packet_results *packet)
{
    int side = packet->side;
    const struct rdm1_connection *connection = rdm1_connection_resolve(packet->connection, &side);

    if (connection->client != RDM1_NO_SIDE)
        generated(proto_tree_add_string(tree, hf_sender, tvb, 0, 0,
                                        side == connection->client ? "client" : "server"));
    if (packet->psn_gap)
        generated(proto_tree_add_item(tree, hf_psn_gap, tvb, 0, 0, ENC_NA));
}

static compat_bool has_connection(packet_info *pinfo COMPAT_FILTER_PARAMETER)
{
    const struct packet_results *packet = results_find(pinfo->num);

    return packet && packet->connection;
}

static char *connection_filter(packet_info *pinfo COMPAT_FILTER_PARAMETER)
{
    if (!has_connection(pinfo COMPAT_FILTER_ARGUMENT))
        return NULL;
    return g_strdup_printf("rfc8166.connection == %u",
                           rdm1_connection_resolve(results_find(pinfo->num)->connection, NULL)->id);
}

void analysis_tree_register(int proto)
{
    static const true_false_string roles = {"Reply", "Call"};
    static hf_register_info fields[] = {
        FIELD(hf_connection, "Connection", "rfc8166.connection", FT_UINT32, BASE_DEC, NULL,
              "The connection's number in this capture, from 1"),
        FIELD(hf_xid, "XID", "rfc8166.xid", FT_UINT32, BASE_HEX, NULL,
              "The XID of the exchange that the packet belongs to"),
        FIELD(hf_resent, "Sent again", "rfc8166.resent", FT_NONE, BASE_NONE, NULL,
              "A retransmission: the queue pair has sent this PSN before"),
        FIELD(hf_original, "Original in frame", "rfc8166.original_in", FT_FRAMENUM, BASE_NONE, NULL,
              "The packet, call or reply that this one repeats"),
        FIELD(hf_psn_gap, "PSN gap", "rfc8166.psn_gap", FT_NONE, BASE_NONE, NULL,
              "The capture has not shown the PSN before this one: the network or the capture lost it"),
        FIELD(hf_sender, "Sender", "rfc8166.sender", FT_STRING, BASE_NONE, NULL,
              "The end that sent the packet: client or server"),
        FIELD(hf_no_reply, "No reply seen on this connection", "rfc8166.no_reply", FT_NONE, BASE_NONE, NULL,
              "The call has no reply in the capture; needs a second pass (tshark -2)"),
        FIELD(hf_reply, "Role", "rfc8166.reply", FT_BOOLEAN, BASE_NONE, TFS(&roles),
              "Whether the message is a call or a reply; absent when it is neither"),
        FIELD(hf_procedure, "Procedure", "rfc8166.procedure", FT_STRING, BASE_NONE, NULL,
              "The RPC procedure; for an NFSv4 COMPOUND, its main operation"),
        FIELD(hf_backchannel, "Backchannel", "rfc8166.backchannel", FT_BOOLEAN, BASE_NONE, NULL,
              "The server is the requester (RFC 8167)"),
        FIELD(hf_call_in, "Call in frame", "rfc8166.call_in", FT_FRAMENUM, BASE_NONE,
              FRAMENUM_TYPE(FT_FRAMENUM_REQUEST), NULL),
        FIELD(hf_reply_in, "Reply in frame", "rfc8166.reply_in", FT_FRAMENUM, BASE_NONE,
              FRAMENUM_TYPE(FT_FRAMENUM_RESPONSE), NULL),
        FIELD(hf_time, "Response time", "rfc8166.time", FT_RELATIVE_TIME, BASE_NONE, NULL,
              "From the last byte of the call to the last of the reply"),
        FIELD(hf_inflight, "Calls in flight", "rfc8166.inflight", FT_UINT32, BASE_DEC, NULL,
              "The requester's unanswered calls after this message"),
        FIELD(hf_granted, "Grant in force", "rfc8166.granted", FT_UINT32, BASE_DEC, NULL,
              "The credits granted to the requester after this message"),
        FIELD(hf_offered, "Chunk bytes offered", "rfc8166.chunks.offered", FT_UINT64, BASE_DEC, NULL,
              "The total length of the call's segments"),
        FIELD(hf_moved, "Chunk bytes moved", "rfc8166.chunks.moved", FT_UINT64, BASE_DEC, NULL,
              "The bytes that the captured RDMA Reads and Writes moved"),
        FIELD(hf_transfer_time, "Transfer time", "rfc8166.chunks.time", FT_RELATIVE_TIME, BASE_NONE, NULL,
              "The part of the response time that RDMA Reads and Writes took"),
        FIELD(hf_reassembled_in, "Whole RPC message in frame", "rfc8166.reassembled_in", FT_FRAMENUM,
              BASE_NONE, NULL, NULL),
        FIELD(hf_rdma_call_in, "For the call in frame", "rfc8166.rdma.call_in", FT_FRAMENUM, BASE_NONE,
              FRAMENUM_TYPE(FT_FRAMENUM_REQUEST), NULL),
        FIELD(hf_rdma_chunk, "Chunk", "rfc8166.rdma.chunk", FT_STRING, BASE_NONE, NULL, NULL),
        FIELD(hf_rdma_segment, "Segment", "rfc8166.rdma.segment", FT_UINT32, BASE_DEC, NULL,
              "The segment's number in its chunk, from 1"),
        FIELD(hf_rdma_handle, "Handle", "rfc8166.rdma.handle", FT_UINT32, BASE_HEX, NULL, NULL),
        FIELD(hf_rdma_start, "Start in the segment", "rfc8166.rdma.start", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_rdma_length, "Length", "rfc8166.rdma.length", FT_UINT32, BASE_DEC, NULL,
              "Bytes that this packet carries or asks for"),
        FIELD(hf_private_send, "Send size", "rfc8166.private.send_size", FT_UINT32, BASE_DEC, NULL,
              "The largest Send that this end transmits, in bytes"),
        FIELD(hf_private_receive, "Receive size", "rfc8166.private.receive_size", FT_UINT32, BASE_DEC, NULL,
              "The largest Send that this end can receive, in bytes"),
        FIELD(hf_private_invalidate, "Remote invalidation", "rfc8166.private.invalidate", FT_BOOLEAN,
              BASE_NONE, NULL, NULL),
    };

    proto_rfc8166 = proto;
    fields_register(proto, fields, G_N_ELEMENTS(fields));
    subtree_register(&ett_analysis);
    register_conversation_filter("rfc8166", "RPC-over-RDMA connection", has_connection,
                                 connection_filter COMPAT_FILTER_ARGUMENT);
}
