/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rpc.h"

#include <epan/exceptions.h>
#include <epan/exported_pdu.h>
#include <epan/show_exception.h>
#include <epan/tap.h>

#include "core/codec/xdr.h"
#include "dissector/preferences.h"
#include "procedure.h"
#include "rpc_conversation.h"

/* Wireshark gives up on a packet of 500 layers, and one segment can hold more messages than that. */
enum {
    MAX_LAYERS = 64
};

static int export_taps[2];
static dissector_handle_t rpc_handle;

/*
 * The tags for an exported PDU. Without the plugin, RPC matches a reply with its call by ports. A packet
 * names only one of its two QPs, so fixed ports stand in for them.
 */
static exp_pdu_data_t *export_tags(const packet_info *pinfo, const struct message_result *message, bool call)
{
    packet_info shown = *pinfo;

    shown.ptype = message->connection->transport == RDM1_UDP ? PT_UDP : PT_TCP;
    if (rdm1_has_queue_pairs(message->connection->transport)) {
        shown.srcport = call ? 0 : RDM1_RPC_PORT;
        shown.destport = call ? RDM1_RPC_PORT : 0;
    }
    return export_pdu_create_common_tags(&shown, "rpc", EXP_PDU_TAG_DISSECTOR_NAME);
}

static void export(tvbuff_t *rpc, packet_info *pinfo, const struct message_result *message)
{
    for (size_t i = 0; i < G_N_ELEMENTS(export_taps); i++) {
        if (!have_tap_listener(export_taps[i]))
            continue;

        exp_pdu_data_t *pdu = export_tags(pinfo, message, tvb_get_ntohl(rpc, XDR_WORD) == RDM1_RPC_CALL);
        /* A longer packet would end the export, or make the file unreadable. */
        pdu->tvb_captured_length =
            MIN(tvb_captured_length(rpc), WTAP_MAX_PACKET_SIZE_STANDARD - pdu->tlv_buffer_len);
        pdu->tvb_reported_length = tvb_reported_length(rpc);
        pdu->pdu_tvb = rpc;
        tap_queue_packet(export_taps[i], pinfo, pdu);
    }
}

bool rpc_knows_call(const struct message_result *reply)
{
    return rpc_conversation_latest(reply->connection, !reply->side, reply->head.xid) != 0;
}

/*
 * Chooses the message's conversation. This is done once, because RPC can learn more programs as the capture
 * is read.
 */
static void choose_conversation(struct message_result *message, tvbuff_t *rpc)
{
    struct exchange *exchange = message->exchange;
    uint32_t xid = tvb_get_ntohl(rpc, 0);
    bool call = tvb_get_ntohl(rpc, XDR_WORD) == RDM1_RPC_CALL;
    uint32_t program = exchange ? exchange->procedure.program : 0;

    message->handed_off = true;
    if (call && tvb_captured_length(rpc) >= 4 * XDR_WORD)
        program = tvb_get_ntohl(rpc, 3 * XDR_WORD);
    /* A call to an unknown program gets no conversation, since RPC would show it as a continuation. */
    if (exchange && exchange->conversation != 0)
        message->conversation = exchange->conversation;
    else if (!call && !message->analysed)
        message->conversation = rpc_conversation_latest(message->connection, !message->side, xid);
    else if (program != 0 ? program_is_decoded(program) : !call)
        message->conversation =
            rpc_conversation_for(message->connection, call ? message->side : !message->side, xid);
    if (call && exchange)
        exchange->conversation = message->conversation;
}

static void call_rpc(tvbuff_t *rpc, packet_info *pinfo, proto_tree *root, bool quiet)
{
    const char *protocol = pinfo->current_proto;
    unsigned layers = wmem_list_count(pinfo->layers);

    TRY
    {
        call_dissector_only(rpc_handle, rpc, pinfo, root, NULL);
    }
    CATCH_BOUNDS_AND_DISSECTOR_ERRORS
    {
        if (!quiet || EXCEPT_CODE == DissectorError)
            show_exception(rpc, pinfo, root, EXCEPT_CODE, GET_MESSAGE);
    }
    ENDTRY;
    pinfo->current_proto = protocol;
    while (layers > MAX_LAYERS && wmem_list_count(pinfo->layers) > layers)
        wmem_list_remove_frame(pinfo->layers, wmem_list_tail(pinfo->layers));
}

bool rpc_dissect(tvbuff_t *rpc, packet_info *pinfo, proto_tree *root, struct message_result *message,
                 bool quiet)
{
    if (tvb_captured_length(rpc) < 2 * XDR_WORD || tvb_get_ntohl(rpc, XDR_WORD) > RDM1_RPC_REPLY)
        return false;
    export(rpc, pinfo, message);
    if (!preference_value(RDM1_PREFERENCE_DECODE_RPC))
        return false;
    if (!message->handed_off)
        choose_conversation(message, rpc);
    if (message->conversation == 0)
        return false;

    struct rpc_conversation_saved saved = rpc_conversation_enter(pinfo, message->conversation);
    call_rpc(rpc, pinfo, root, quiet);
    rpc_conversation_leave(pinfo, &saved);
    return pinfo->cinfo &&
           (!message->analysed || (message->exchange && message->exchange->conversation != 0)) &&
           proto_is_protocol_enabled(find_protocol_by_id(rpc_protocol()));
}

int rpc_protocol(void)
{
    return dissector_handle_get_protocol_index(rpc_handle);
}

void rpc_register(void)
{
    export_taps[0] = register_export_pdu_tap("RDM1");
    rpc_conversation_register();
}

void rpc_handoff(int proto)
{
    rpc_handle = find_dissector_add_dependency("rpc", proto);
    export_taps[1] = find_tap_id(EXPORT_PDU_TAP_NAME_LAYER_7);
}
