/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reassembly_tree.h"

#include "fields.h"

static int hf_parts[RDM1_PART_REPEATED + 1], hf_reassembled_in, hf_reassembly, hf_carried_in, ett_reassembly;
static int hf_message, hf_length, hf_captured, hf_send_in, hf_data_in, hf_not_kept;

void reassembly_tree_add_part(proto_tree *root, tvbuff_t *packet, const struct part_result *part)
{
    if (!root)
        return;

    proto_item *item = proto_tree_add_bytes_format(
        root, hf_parts[part->part], packet, (int)part->offset, (int)part->size, NULL, "%s (%u byte%s)",
        proto_registrar_get_name(hf_parts[part->part]), part->size, rdm1_plural(part->size));
    if (part->reassembled_in != 0)
        add_generated(proto_item_add_subtree(item, ett_reassembly), hf_reassembled_in, packet,
                      part->reassembled_in);
}

static void add_frames(proto_tree *tree, int field, tvbuff_t *tvb, const uint32_t *frames, uint32_t count)
{
    for (uint32_t i = 0; i < count && !tree_is_full(tree); i++)
        add_generated(tree, field, tvb, frames[i]);
}

void reassembly_tree_add_carriers(proto_tree *tree, tvbuff_t *tvb, const struct reassembly *reassembly)
{
    /* The message came from IP fragments, and the IP dissector has already listed them. */
    if (reassembly->frame_count == 0)
        return;

    proto_item *item =
        generated(proto_tree_add_uint(tree, hf_reassembly, tvb, 0, 0, reassembly->frame_count));
    add_frames(proto_item_add_subtree(item, ett_reassembly), hf_carried_in, tvb, reassembly->frames,
               reassembly->frame_count);
}

void reassembly_tree_add_rpc(proto_tree *root, tvbuff_t *message, const struct rpc_result *rpc)
{
    if (!root)
        return;

    proto_item *item =
        generated(proto_tree_add_item(root, hf_message, message, 0, (int)rpc->kept.size, ENC_NA));
    proto_tree *tree = proto_item_add_subtree(item, ett_reassembly);
    proto_item_append_text(item, ": %u byte%s", rpc->length, rdm1_plural(rpc->length));
    add_generated(tree, hf_length, message, rpc->length);
    if (rpc->kept.size < rpc->length) {
        proto_item_append_text(item, ", cut after %u", rpc->kept.size);
        add_generated(tree, hf_captured, message, rpc->kept.size);
    }
    add_generated(tree, hf_send_in, message, rpc->message->frame);
    add_frames(tree, hf_data_in, message, rpc->frames, rpc->frame_count);
}

void reassembly_tree_add_not_kept(proto_tree *root, tvbuff_t *message)
{
    generated(proto_tree_add_none_format(root, hf_not_kept, message, 0, 0,
                                         "Data not kept: earlier messages fill rfc8166.max_kept_mib. Raise "
                                         "it, or read the file in a single pass"));
}

void reassembly_tree_register(int rdm1, int rfc8166)
{
    static hf_register_info framing[] = {
        FIELD(hf_parts[RDM1_PART_OF_RECORD], "Part of an RDM1 frame", "rdm1.part", FT_BYTES, BASE_NONE, NULL,
              "Bytes of an RDM1 frame that spans packets"),
        FIELD(hf_parts[RDM1_PART_SKIPPED], "Bytes in no RDM1 frame", "rdm1.skipped", FT_BYTES, BASE_NONE,
              NULL, "Junk, or the rest of an RDM1 frame whose start is missing"),
        FIELD(hf_parts[RDM1_PART_HELD], "RDM1 bytes after a missing segment", "rdm1.held", FT_BYTES,
              BASE_NONE, NULL,
              "These bytes are decoded once the missing segment arrives or is known to be lost"),
        FIELD(hf_parts[RDM1_PART_REPEATED], "Retransmitted RDM1 bytes", "rdm1.repeated", FT_BYTES, BASE_NONE,
              NULL, "These bytes were seen before, and are not decoded again"),
        FIELD(hf_reassembled_in, "Decoded in frame", "rdm1.reassembled_in", FT_FRAMENUM, BASE_NONE, NULL,
              NULL),
        FIELD(hf_reassembly, "Packets that carried it", "rdm1.packets", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_carried_in, "Frame", "rdm1.carried_in", FT_FRAMENUM, BASE_NONE, NULL,
              "A packet that carried part of this RDM1 frame"),
    };
    static hf_register_info messages[] = {
        FIELD(hf_message, "Reassembled RPC message", "rfc8166.reassembled", FT_NONE, BASE_NONE, NULL,
              "The RPC message with the data of its chunks put back"),
        FIELD(hf_length, "Length", "rfc8166.reassembled.length", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_captured, "Cut after", "rfc8166.reassembled.cut_after", FT_UINT32, BASE_DEC, NULL,
              "The number of bytes before the first one that is missing from the capture or over a limit"),
        FIELD(hf_not_kept, "Data not kept", "rfc8166.not_kept", FT_NONE, BASE_NONE, NULL,
              "The capture has the data, but only the message's headers fit in rfc8166.max_kept_mib"),
        FIELD(hf_send_in, "Send in frame", "rfc8166.reassembled.send_in", FT_FRAMENUM, BASE_NONE, NULL, NULL),
        FIELD(hf_data_in, "Chunk data in frame", "rfc8166.reassembled.data_in", FT_FRAMENUM, BASE_NONE, NULL,
              NULL),
    };

    fields_register(rdm1, framing, G_N_ELEMENTS(framing));
    fields_register(rfc8166, messages, G_N_ELEMENTS(messages));
    subtree_register(&ett_reassembly);
}
