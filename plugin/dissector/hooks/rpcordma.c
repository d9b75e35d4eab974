/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rpcordma.h"

#include <epan/exceptions.h>

#include "dissector/analysis_tree.h"
#include "dissector/feed.h"
#include "dissector/results.h"
#include "dissector/show.h"
#include "rpc.h"

enum {
    MAX_TRAILERS = 12
};

static int proto_rdm1, proto_data;
static heur_dissector_t on_queue_pairs, on_iwarp;

/*
 * Hides the Data item that Wireshark adds while RPC is disabled, since the plugin is about to dissect those
 * bytes.
 */
static void hide_data(packet_info *pinfo, proto_tree *tree, const proto_node *last_before)
{
    for (proto_node *node = !tree         ? NULL
                            : last_before ? last_before->next
                                          : tree->first_child;
         node; node = node->next)
        if (PNODE_FINFO(node) && PNODE_FINFO(node)->hfinfo->id == proto_data)
            proto_item_set_hidden(node);
    while (GPOINTER_TO_INT(wmem_list_frame_data(wmem_list_tail(pinfo->layers))) == proto_data)
        wmem_list_remove_frame(pinfo->layers, wmem_list_tail(pinfo->layers));
}

/*
 * Calls RPCoRDMA with RPC disabled. Its exceptions are ignored: its reassembly fails its own assertions on
 * some healthy traffic, and the plugin does not use that reassembly.
 */
static bool call_without_rpc(heur_dissector_t original, tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree,
                             void *data)
{
    bool enabled = proto_is_protocol_enabled(find_protocol_by_id(rpc_protocol()));
    bool visited = PINFO_FD_VISITED(pinfo);
    volatile bool accepted = true;

    proto_set_decoding(rpc_protocol(), false);
    TRY
    {
        accepted = original(tvb, pinfo, tree, data);
    }
    CATCH_BOUNDS_AND_DISSECTOR_ERRORS
    {
        pinfo->fd->visited = visited; /* RPCoRDMA clears this flag temporarily */
    }
    FINALLY
    {
        proto_set_decoding(rpc_protocol(), enabled);
    }
    ENDTRY;
    return accepted;
}

/* Whether only padding and checksums follow this tvb in the packet. On iWARP another FPDU may follow. */
static bool is_last(tvbuff_t *tvb)
{
    return tvb_reported_length(tvb_get_ds_tvb(tvb)) - (unsigned)tvb_raw_offset(tvb) -
               tvb_reported_length(tvb) <=
           MAX_TRAILERS;
}

static compat_bool dissect(heur_dissector_t original, tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree,
                           void *data)
{
    if (!proto_is_protocol_enabled(find_protocol_by_id(proto_rdm1)))
        return original(tvb, pinfo, tree, data);
    /* Feed the engine now, before another heuristic mistakes file data for a packet of its own. */
    feed(pinfo, NULL);
    if (feed_mode() == FEED_RELAY)
        return true;

    const struct packet_results *packet = results_find(pinfo->num);
    const proto_node *last = tree ? tree->last_child : NULL;
    if (!packet || !packet->connection || !analysis_tree_enabled())
        return original(tvb, pinfo, tree, data);
    if (call_without_rpc(original, tvb, pinfo, tree, data)) {
        hide_data(pinfo, tree, last);
    } else {
        /*
         * Remove the layer that the heuristic's caller added, since this packet has no RPC-over-RDMA header.
         */
        wmem_list_remove_frame(pinfo->layers, wmem_list_tail(pinfo->layers));
        call_data_dissector(tvb, pinfo, tree);
    }
    /* Show the results here, since the postdissector runs too late for frame.protocols. */
    if (is_last(tvb))
        show(pinfo, tree, false);
    return true;
}

static compat_bool dissect_on_queue_pairs(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data)
{
    return dissect(on_queue_pairs, tvb, pinfo, tree, data);
}

static compat_bool dissect_on_iwarp(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree, void *data)
{
    return dissect(on_iwarp, tvb, pinfo, tree, data);
}

/*
 * Replaces RPCoRDMA's heuristic with a wrapper. A separate heuristic would not work: whichever accepts a
 * packet moves to the head of the list, and after one that calls RPCoRDMA and declines, RPCoRDMA would see
 * the packet twice.
 */
static heur_dissector_t wrap(const char *name, heur_dissector_t ours)
{
    heur_dtbl_entry_t *entry = find_heur_dissector_by_unique_short_name(name);
    heur_dissector_t original = entry ? entry->dissector : NULL;

    if (entry)
        entry->dissector = ours;
    return original;
}

void rpcordma_handoff(int proto)
{
    proto_rdm1 = proto;
    proto_data = proto_get_id_by_filter_name("data");
    on_queue_pairs = wrap("rpcrdma_infiniband", dissect_on_queue_pairs);
    on_iwarp = wrap("rpcrdma_iwarp", dissect_on_iwarp);
}
