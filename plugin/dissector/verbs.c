/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat.h"

#include "verbs.h"

#include <epan/epan.h>
#include <epan/expert.h>
#include <epan/strutil.h>
#include <wiretap/wtap.h>
#include <wsutil/str_util.h>

#include "core/base/port_text.h"
#include "fields.h"
#include "interfaces.h"

enum {
    /* Above every code of the three fields that are shown as a name and a number. */
    MAX_NAMED_CODE = 16,
};

static int proto_verbs = -1;
static const protocol_t *protocol;
static int ett_verbs = -1, ett_port = -1;
static int hf_device = -1, hf_firmware = -1, hf_node_guid = -1, hf_vendor_id = -1, hf_part_id = -1,
           hf_hw_rev = -1;
static int hf_transport = -1, hf_port = -1, hf_state = -1, hf_mtu = -1, hf_mtu_code = -1, hf_lid = -1;
static int hf_lanes = -1, hf_width_code = -1, hf_speed = -1, hf_speed_code = -1, hf_rate = -1;
static int hf_link_layer = -1, hf_netdev = -1;
static expert_field ei_other_version = EI_INIT, ei_later_section = EI_INIT;

static value_string transports[MAX_NAMED_CODE + 1], states[MAX_NAMED_CODE + 1],
    link_layers[MAX_NAMED_CODE + 1];

struct view {
    tvbuff_t *tvb;
    packet_info *pinfo;
    struct rdm1_port port;
};

static const char *valid_text(const struct view *view, const char *bytes)
{
    char *valid = g_utf8_make_valid(bytes, -1);
    const char *copy = wmem_strdup(view->pinfo->pool, valid);

    g_free(valid);
    return copy;
}

static void add_text(const struct view *view, proto_tree *tree, int hf, enum rdm1_port_field field)
{
    char value[RDM1_PORT_STRING_SIZE];

    if (rdm1_port_has(&view->port, field))
        proto_tree_add_string(tree, hf, view->tvb, 0, 0,
                              valid_text(view, rdm1_port_get(&view->port, field, value)));
}

static proto_item *add_number(const struct view *view, proto_tree *tree, int hf, enum rdm1_port_field field)
{
    if (!rdm1_port_has(&view->port, field))
        return NULL;
    return proto_tree_add_uint(tree, hf, view->tvb, 0, 0, rdm1_port_integer(&view->port, field));
}

/*
 * Adds a decoded amount. `amount` is 0 for an unknown code, which gets a separate field so that no filter
 * mistakes it for an amount.
 */
static void add_amount(const struct view *view, proto_tree *tree, int hf, int hf_code,
                       enum rdm1_port_field field, uint32_t amount)
{
    if (amount)
        proto_tree_add_uint(tree, hf, view->tvb, 0, 0, amount);
    else
        add_number(view, tree, hf_code, field);
}

static void add_port(const struct view *view, proto_item *top, proto_tree *parent)
{
    const struct rdm1_port *port = &view->port;
    proto_item *item = add_number(view, parent, hf_port, RDM1_PORT_NUMBER);
    proto_tree *tree = item ? proto_item_add_subtree(item, ett_port) : parent;
    const char *state = rdm1_port_code_name(RDM1_PORT_STATE, port->state);
    const uint32_t mtu = rdm1_port_mtu_bytes(port), rate = rdm1_port_rate_mbps(port);

    add_number(view, tree, hf_state, RDM1_PORT_STATE);
    add_amount(view, tree, hf_mtu, hf_mtu_code, RDM1_PORT_MTU, mtu);
    add_number(view, tree, hf_lid, RDM1_PORT_LID);
    add_amount(view, tree, hf_lanes, hf_width_code, RDM1_PORT_WIDTH, rdm1_port_lanes(port));
    add_text(view, tree, hf_speed, RDM1_PORT_SPEED);
    if (!rdm1_port_code_name(RDM1_PORT_SPEED, port->speed))
        add_number(view, tree, hf_speed_code, RDM1_PORT_SPEED);
    if (rate)
        proto_item_set_generated(
            proto_tree_add_uint_format_value(tree, hf_rate, view->tvb, 0, 0, rate, "%g Gb/s", rate / 1000.0));
    add_number(view, tree, hf_link_layer, RDM1_PORT_LINK_LAYER);
    add_text(view, tree, hf_netdev, RDM1_PORT_NETDEV);

    if (item)
        proto_item_append_text(top, ", Port: %u", port->number);
    if (state && rdm1_port_has(port, RDM1_PORT_STATE))
        proto_item_append_text(top, " (%s)", state);
    if (mtu)
        proto_item_append_text(top, ", MTU: %u", mtu);
    if (rate)
        proto_item_append_text(top, ", %g Gb/s", rate / 1000.0);
}

static void add_device(const struct view *view, proto_item *top, proto_tree *tree)
{
    const char *name = valid_text(view, view->port.device);

    if (*name)
        proto_item_append_text(top, ", Device: %s",
                               format_text(view->pinfo->pool, (const void *)name, strlen(name)));
    add_text(view, tree, hf_device, RDM1_PORT_DEVICE);
    add_text(view, tree, hf_firmware, RDM1_PORT_FIRMWARE);
    if (rdm1_port_has(&view->port, RDM1_PORT_NODE_GUID))
        proto_tree_add_uint64(tree, hf_node_guid, view->tvb, 0, 0, view->port.node_guid);
    add_number(view, tree, hf_vendor_id, RDM1_PORT_VENDOR_ID);
    add_number(view, tree, hf_part_id, RDM1_PORT_PART_ID);
    add_number(view, tree, hf_hw_rev, RDM1_PORT_HW_REV);
    add_number(view, tree, hf_transport, RDM1_PORT_TRANSPORT);
}

/* This runs on every packet of every capture, so the cheapest tests come first. */
void verbs_dissect(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree)
{
    if ((!tree && !interface_is_unreachable(pinfo)) || !proto_is_protocol_enabled(protocol))
        return;
    if (interface_is_unreachable(pinfo)) {
        const char *first =
            compat_interface_description(pinfo->epan, pinfo->rec->rec_header.packet_header.interface_id, 0);
        if (first && rdm1_port_find(first))
            expert_add_info(pinfo, NULL, &ei_later_section);
        return;
    }

    const char *description = interface_description(pinfo);
    if (!description || !rdm1_port_find(description))
        return;
    if (!proto_field_is_referenced(tree, proto_verbs))
        return;

    struct view view = {.tvb = tvb, .pinfo = pinfo};
    const enum rdm1_port_text result = rdm1_port_parse(description, &view.port);
    if (result == RDM1_PORT_TEXT_NONE)
        return;

    proto_item *top = proto_tree_add_item(tree, proto_verbs, tvb, 0, 0, ENC_NA);
    proto_tree *subtree = proto_item_add_subtree(top, ett_verbs);
    if (result == RDM1_PORT_TEXT_OTHER_VERSION)
        expert_add_info(pinfo, top, &ei_other_version);
    add_device(&view, top, subtree);
    add_port(&view, top, subtree);
}

static void name_codes(value_string *names, enum rdm1_port_field field)
{
    for (uint32_t code = 0; code < MAX_NAMED_CODE; code++)
        if (rdm1_port_code_name(field, code))
            *names++ = (value_string){code, rdm1_port_code_name(field, code)};
}

void verbs_register(void)
{
    static hf_register_info fields[] = {
        FIELD(hf_device, "Device", "verbs.device", FT_STRING, BASE_NONE, NULL, NULL),
        FIELD(hf_firmware, "Firmware", "verbs.firmware", FT_STRING, BASE_NONE, NULL, NULL),
        FIELD(hf_node_guid, "Node GUID", "verbs.node_guid", FT_UINT64, BASE_HEX, NULL, NULL),
        FIELD(hf_vendor_id, "Vendor ID", "verbs.vendor_id", FT_UINT32, BASE_HEX, NULL, NULL),
        FIELD(hf_part_id, "Part ID", "verbs.part_id", FT_UINT32, BASE_HEX_DEC, NULL, NULL),
        FIELD(hf_hw_rev, "Hardware revision", "verbs.hw_rev", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_transport, "Transport", "verbs.transport", FT_UINT32, BASE_DEC, VALS(transports),
              "IBV_TRANSPORT_*; RoCE counts as InfiniBand"),
        FIELD(hf_port, "Port", "verbs.port", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_state, "State", "verbs.port.state", FT_UINT32, BASE_DEC, VALS(states), "IBV_PORT_*"),
        FIELD(hf_mtu, "MTU", "verbs.port.mtu", FT_UINT32, BASE_DEC, NULL, "The active MTU in bytes"),
        FIELD(hf_mtu_code, "Unknown MTU code", "verbs.port.mtu_code", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_lid, "LID", "verbs.port.lid", FT_UINT32, BASE_DEC, NULL, "Local identifier; 0 on Ethernet"),
        FIELD(hf_lanes, "Lanes", "verbs.port.lanes", FT_UINT32, BASE_DEC, NULL, "The active width"),
        FIELD(hf_width_code, "Unknown width code", "verbs.port.width_code", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_speed, "Speed", "verbs.port.speed", FT_STRING, BASE_NONE, NULL,
              "The active speed of one lane, SDR to XDR"),
        FIELD(hf_speed_code, "Unknown speed code", "verbs.port.speed_code", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_rate, "Rate", "verbs.port.rate", FT_UINT32, BASE_DEC, NULL, "Lanes times speed, in Mb/s"),
        FIELD(hf_link_layer, "Link layer", "verbs.port.link_layer", FT_UINT32, BASE_DEC, VALS(link_layers),
              "IBV_LINK_LAYER_*"),
        FIELD(hf_netdev, "Network interface", "verbs.port.netdev", FT_STRING, BASE_NONE, NULL, NULL),
    };
    static ei_register_info notes[] = {
        {&ei_other_version,
         {"verbs.other_version", PI_UNDECODED, PI_NOTE,
          "This metadata needs a later release of the rdm1 plugin", EXPFILL}},
        {&ei_later_section,
         {"verbs.later_section", PI_UNDECODED, PI_NOTE,
          "This Wireshark cannot find the interfaces of files joined with cat; join them with mergecap",
          EXPFILL}},
    };
    static int *subtrees[] = {&ett_verbs, &ett_port};

    name_codes(transports, RDM1_PORT_TRANSPORT);
    name_codes(states, RDM1_PORT_STATE);
    name_codes(link_layers, RDM1_PORT_LINK_LAYER);
    proto_verbs = proto_register_protocol("RDMA Verbs", "Verbs", "verbs");
    proto_register_field_array(proto_verbs, fields, G_N_ELEMENTS(fields));
    proto_register_subtree_array(subtrees, G_N_ELEMENTS(subtrees));
    expert_register_field_array(expert_register_protocol(proto_verbs), notes, G_N_ELEMENTS(notes));
    protocol = find_protocol_by_id(proto_verbs);
}
