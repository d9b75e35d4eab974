/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The engine does its own TCP reassembly. Wireshark's survives either a lost segment or a reordered one,
 * depending on a preference, and shows a dissector neither ACKs nor closes. So a postdissector feeds the
 * engine every packet that TCP or UDP did not pass to the plugin.
 */
#include "compat.h"

#include <epan/conversation.h>

#include "analysis_tree.h"
#include "feed.h"
#include "fields.h"
#include "findings.h"
#include "header_tree.h"
#include "hooks/rpc.h"
#include "hooks/rpcordma.h"
#include "interfaces.h"
#include "payload.h"
#include "preferences.h"
#include "protocols.h"
#include "reassembly_tree.h"
#include "show.h"
#include "statistics.h"
#include "verbs.h"

static int proto_rdm1 = -1;
static const protocol_t *protocol;
static dissector_handle_t forced_handle, claimed_handle;

/*
 * Whether the user has turned the heuristic off or assigned a port to another protocol. The postdissector
 * must respect both.
 */
static bool is_excluded_by_user(const struct rdm1_packet *packet)
{
    bool tcp = packet->transport == RDM1_TCP;
    dissector_table_t ports = find_dissector_table(tcp ? "tcp.port" : "udp.port");

    for (int side = 0; side < 2; side++) {
        uint32_t port = packet->ends.end[side].port;
        if (dissector_is_uint_changed(ports, port) && dissector_get_uint_handle(ports, port) != forced_handle)
            return true;
    }
    return !find_heur_dissector_by_unique_short_name(tcp ? "rdm1_tcp" : "rdm1_udp")->enabled;
}

static address address_of(const struct rdm1_endpoint *end)
{
    return end->family == RDM1_IPV4 ? (address)ADDRESS_INIT(AT_IPv4, 4, end->address)
                                    : (address)ADDRESS_INIT(AT_IPv6, 16, end->address);
}

/*
 * Assigns a conversation to the plugin. It uses the packet's own addresses, since a dissector that owns one
 * of the ports may have changed those in pinfo.
 */
static bool claim_flow(packet_info *pinfo, const struct rdm1_packet *packet, bool handed)
{
    const struct rdm1_endpoint *ends = packet->ends.end;
    address source = address_of(&ends[0]), destination = address_of(&ends[1]);

    if (!handed && is_excluded_by_user(packet))
        return false;

    conversation_t *conversation = find_conversation(
        pinfo->num, &source, &destination,
        packet->transport == RDM1_TCP ? CONVERSATION_TCP : CONVERSATION_UDP, ends[0].port, ends[1].port, 0);
    /* Earlier packets are left alone, so that every pass gives each packet to the same dissector. */
    if (conversation)
        conversation_set_dissector_from_frame_number(conversation, pinfo->num + !handed, claimed_handle);
    return true;
}

/*
 * Whether pinfo's ports are the connection's. If heuristics are tried first, a tunnel's outer datagram comes
 * here too.
 */
static bool has_ports(const packet_info *pinfo, const struct rdm1_connection *connection)
{
    const struct rdm1_endpoint *ends = connection->ends.end;

    return (ends[0].port == pinfo->srcport && ends[1].port == pinfo->destport) ||
           (ends[1].port == pinfo->srcport && ends[0].port == pinfo->destport);
}

static int dissect(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data, bool forced)
{
    /* An ICMP error quotes a packet that has been counted already. */
    if (pinfo->flags.in_error_pkt)
        return 0;
    feed(pinfo, &(struct handed){tvb, pinfo->ptype == PT_TCP ? data : NULL, forced});

    const struct packet_results *packet = results_find(pinfo->num);
    if (!packet || !packet->is_rdm1 || !packet->connection || !has_ports(pinfo, packet->connection))
        return 0;
    show(pinfo, tree, true);
    return (int)tvb_captured_length(tvb);
}

static int dissect_forced(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data)
{
    return dissect(tvb, pinfo, tree, data, true);
}

static int dissect_claimed(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data)
{
    return dissect(tvb, pinfo, tree, data, false);
}

/* core/transport/recognition.h says what this heuristic accepts and what it misses. */
static compat_bool dissect_heuristically(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data)
{
    /*
     * A datagram without the magic number may be a tunnel, whose inner packet Wireshark has not reached yet.
     */
    return (pinfo->ptype == PT_TCP || tvb_memeql(tvb, 0, (const uint8_t *)"RDM1", 4) == 0) &&
           dissect(tvb, pinfo, tree, data, false) > 0;
}

static int watch(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data _U_)
{
    if (proto_is_protocol_enabled(protocol)) {
        feed(pinfo, NULL);
        show_last(pinfo, tree);
    }
    verbs_dissect(tvb, pinfo, tree);
    return 0;
}

/*
 * Each postdissector costs every capture over a hundredth of its time, so one serves all the protocols. A
 * protocol in name only adds no layer to each packet, and as a child of "frame" it is always enabled.
 */
static void register_watch(void)
{
    static const char name[] = "rdm1.watch";
    int proto = proto_register_protocol_in_name_only(name, name, name, proto_get_id_by_filter_name("frame"),
                                                     FT_BYTES);

    register_postdissector(register_dissector(name, watch, proto));
}

void protocols_register(void)
{
    proto_rdm1 = proto_register_protocol("RPC-over-RDMA in RDM1 framing", "RDM1", "rdm1");

    int proto_rfc8166 =
        proto_register_protocol("RPC-over-RDMA analysis (RFC 8166)", "RPC-over-RDMA (RFC8166)", "rfc8166");
    header_tree_register(proto_rdm1);
    payload_register(proto_rdm1);
    reassembly_tree_register(proto_rdm1, proto_rfc8166);
    analysis_tree_register(proto_rfc8166);
    findings_register(proto_rdm1, proto_rfc8166);
    show_register(proto_rdm1);
    rpc_register();
    statistics_register(proto_rfc8166);
    preferences_register(proto_rdm1, proto_rfc8166);
    interfaces_register();
    feed_register(claim_flow);
    forced_handle = register_dissector("rdm1", dissect_forced, proto_rdm1);
    claimed_handle = create_dissector_handle(dissect_claimed, proto_rdm1);
    protocol = find_protocol_by_id(proto_rdm1);
    verbs_register();
    register_watch();
}

void protocols_handoff(void)
{
    heur_dissector_add("tcp", dissect_heuristically, "RDM1 over TCP", "rdm1_tcp", proto_rdm1,
                       HEURISTIC_ENABLE);
    heur_dissector_add("udp", dissect_heuristically, "RDM1 over UDP", "rdm1_udp", proto_rdm1,
                       HEURISTIC_ENABLE);
    dissector_add_for_decode_as_with_preference("tcp.port", forced_handle);
    dissector_add_for_decode_as_with_preference("udp.port", forced_handle);
    rpc_handoff(proto_rdm1);
    rpcordma_handoff(proto_rdm1);
}
