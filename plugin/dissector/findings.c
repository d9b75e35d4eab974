/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "findings.h"

#include <epan/expert.h>

#include "analysis_tree.h"
#include "fields.h"

enum {
    /*
     * Wireshark truncates a line of the tree at ITEM_LABEL_LENGTH, and puts its own prefix before the text.
     */
    LINE_LENGTH = ITEM_LABEL_LENGTH - sizeof "Expert Info (Warning/Undecoded): "
};

static int hf_rdm1_finding, hf_rfc8166_finding, hf_sender, hf_belongs_to, hf_link_trouble, hf_withdrawn,
    hf_severity, hf_detail, hf_cause_in, ett_finding;
static expert_field experts[RULE_COUNT];

static int group_of(const struct rdm1_rule *rule)
{
    if (rule->topic == RDM1_CAPTURE)
        return PI_UNDECODED;
    if (rule->topic == RDM1_REFUSAL)
        return PI_RESPONSE_CODE;
    /* PI_MALFORMED is never used, since it would mark the packet as one that Wireshark could not dissect. */
    return rule->severity == RDM1_ERROR && rule->topic == RDM1_VIOLATION ? PI_PROTOCOL : PI_SEQUENCE;
}

void findings_register(int rdm1, int rfc8166)
{
    static hf_register_info framing[] = {
        FIELD(hf_rdm1_finding, "Finding", "rdm1.finding", FT_STRING, BASE_NONE, NULL,
              "The name of a finding about the RDM1 framing or the header"),
    };
    static hf_register_info analysis[] = {
        FIELD(hf_rfc8166_finding, "Finding", "rfc8166.finding", FT_STRING, BASE_NONE, NULL,
              "The name of the rule that was broken"),
        FIELD(hf_severity, "Severity", "rfc8166.severity", FT_STRING, BASE_NONE, NULL,
              "The severity of a finding of either protocol: error, warning or note"),
        FIELD(hf_detail, "Detail", "rfc8166.detail", FT_STRING, BASE_NONE, NULL,
              "The rest of a finding's text, when that is too long for its expert item"),
        FIELD(hf_cause_in, "Cause in frame", "rfc8166.cause_in", FT_FRAMENUM, BASE_NONE, NULL,
              "The frame of another finding that explains this one"),
        FIELD(hf_sender, "Concerns", "rfc8166.culprit", FT_STRING, BASE_NONE, NULL,
              "The end that a finding is about"),
        FIELD(hf_belongs_to, "Belongs to frame", "rfc8166.finding_in", FT_FRAMENUM, BASE_NONE, NULL,
              "The frame that the finding is about, when a different frame shows it"),
        FIELD(hf_withdrawn, "Finding withdrawn", "rfc8166.withdrawn", FT_STRING, BASE_NONE, NULL,
              "In a single pass, the name of a finding that was shown and that this packet disproves"),
        FIELD(hf_link_trouble, "Link trouble", "rfc8166.link_trouble", FT_NONE, BASE_NONE, NULL,
              "The finding says why the link failed or was slow"),
    };
    static const int severities[] = {
        [RDM1_NOTE] = PI_NOTE, [RDM1_WARNING] = PI_WARN, [RDM1_ERROR] = PI_ERROR};
    static ei_register_info items[RULE_COUNT];
    expert_module_t *framing_module = expert_register_protocol(rdm1),
                    *analysis_module = expert_register_protocol(rfc8166);

    fields_register(rdm1, framing, G_N_ELEMENTS(framing));
    fields_register(rfc8166, analysis, G_N_ELEMENTS(analysis));
    subtree_register(&ett_finding);
    for (enum rdm1_rule_id id = 0; id < RULE_COUNT; id++) {
        const struct rdm1_rule *rule = &rdm1_rules[id];
        const char *name = wmem_strdup_printf(wmem_epan_scope(), "%s.%s", rdm1_rule_protocol(id), rule->name);
        const char *summary = wmem_strdup_printf(wmem_epan_scope(), "%s: %s", rule->name, rule->summary);
        experts[id] = (expert_field)EI_INIT;
        items[id] = (ei_register_info){&experts[id],
                                       {name, group_of(rule), severities[rule->severity], summary, EXPFILL}};
        expert_register_field_array(rule->of_framing ? framing_module : analysis_module, &items[id], 1);
    }
}

/*
 * Removes and returns the longest start of *text that fits: whole sentences if possible, else clauses, else
 * words.
 */
static const char *take_line(const char **text, size_t room, wmem_allocator_t *scope)
{
    static const char *const separators[] = {". ", "; ", ", ", " "};
    const char *start = *text;

    if (strlen(start) <= room) {
        *text += strlen(start);
        return start;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        const char *end = g_strrstr_len(start, (gssize)room, separators[i]);
        if (end) {
            *text = end + strlen(separators[i]);
            return wmem_strndup(scope, start, (size_t)(end - start));
        }
    }
    *text += room;
    return wmem_strndup(scope, start, room);
}

static void add_text(const struct rdm1_finding *finding, tvbuff_t *tvb, packet_info *pinfo, proto_item *item,
                     proto_tree *tree)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];
    const char *protocol = pinfo->current_proto, *rest = finding->text;
    size_t room = LINE_LENGTH - strlen(rule->name) - strlen(rule->reference) - strlen(":  ()");

    /* The expert dialog shows pinfo->current_proto as the item's protocol. */
    pinfo->current_proto = rule->of_framing ? "RDM1" : "RFC8166";
    expert_add_info_format(pinfo, item, &experts[finding->rule], "%s: %s (%s)", rule->name,
                           take_line(&rest, room, pinfo->pool), rule->reference);
    pinfo->current_proto = protocol;
    while (*rest)
        generated(
            proto_tree_add_string(tree, hf_detail, tvb, 0, 0, take_line(&rest, LINE_LENGTH, pinfo->pool)));
}

void finding_show(const struct rdm1_finding *finding, tvbuff_t *tvb, int message, packet_info *pinfo,
                  proto_tree *tree)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];
    bool framing = rdm1_rules[finding->rule].of_framing;
    char sender[RDM1_ENDPOINT_TEXT_SIZE];
    int start = 0, size = 0;

    if (finding->state == RDM1_FINDING_WITHDRAWN) {
        proto_item *item = generated(proto_tree_add_string(tree, hf_withdrawn, tvb, 0, 0, rule->name));
        add_generated(proto_item_add_subtree(item, ett_finding), hf_belongs_to, tvb, finding->frame);
        return;
    }
    if (message >= 0 && (uint64_t)message + finding->at < tvb_captured_length(tvb)) {
        start = message + (int)finding->at;
        size = (int)MIN(finding->size, (uint32_t)tvb_captured_length_remaining(tvb, start));
    }

    proto_item *item = generated(proto_tree_add_string(tree, framing ? hf_rdm1_finding : hf_rfc8166_finding,
                                                       tvb, start, size, rule->name));
    tree = proto_item_add_subtree(item, ett_finding);
    add_text(finding, tvb, pinfo, item, tree);
    generated(proto_tree_add_string(tree, hf_severity, tvb, 0, 0, rdm1_severity_name(rule->severity)));
    generated(proto_tree_add_string(tree, hf_sender, tvb, 0, 0,
                                    rdm1_connection_end(finding->connection, finding->side, sender)));
    if (rule->topic == RDM1_LINK)
        generated(proto_tree_add_item(tree, hf_link_trouble, tvb, 0, 0, ENC_NA));
    if (finding->frame != pinfo->num)
        add_generated(tree, hf_belongs_to, tvb, finding->frame);
    analysis_tree_add_original(tree, tvb, finding->original_frame);
    if (finding->cause)
        add_generated(tree, hf_cause_in, tvb, finding->cause->frame);
}
