/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyser.h"

static void on_finding(void *analyser, struct rdm1_finding *finding)
{
    struct analyser *a = analyser;

    if (!a->finding && finding->state != RDM1_FINDING_WITHDRAWN &&
        rdm1_policy_fails(&a->policy, finding, false))
        a->finding = rdm1_finding_ref(finding);
}

static void take_packet(void *analyser, uint32_t interface, const struct pcapng_packet *packet)
{
    struct analyser *a = analyser;
    GByteArray *whole = g_byte_array_set_size(a->packet, 0);

    if (a->recording)
        recording_put(a->recording, interface, packet);
    g_byte_array_append(whole, packet->header, packet->header_size);
    g_byte_array_append(whole, packet->data, packet->data_size);
    rdm1_engine_feed(a->engine, &(struct rdm1_captured){{whole->data, whole->len, whole->len},
                                                        (int64_t)packet->time,
                                                        ++a->frame,
                                                        RDM1_LINK_RAW,
                                                        .hint = RDM1_HINT_RDM1});
}

void analyser_attach(struct analyser *a, struct connection *connection, const struct run *run)
{
    struct link *link = &connection->link;
    struct rdm1_options options = rdm1_default_options();
    const struct rdm1_listener listener = {.finding = on_finding, .context = a};

    options.transport.max_frame = (uint32_t)run->options.max_frame;
    options.analysis.stall_ms = 0; /* --timeout is the only limit on time */
    *a = (struct analyser){
        .policy = {RDM1_ERROR,
                   .judged = link->config.role == LINK_CONNECT ? RDM1_JUDGE_SERVER : RDM1_JUDGE_CLIENT},
        .frame = a->frame,
        .recording = run->recording,
        .engine = rdm1_engine_new(&options, NULL, &listener, 1),
        .packet = g_byte_array_new(),
    };
    /* Otherwise a message that only shared a read with the last one a case wants would fail that case. */
    link->tap_by_frame = true;
    connection->recording = run->recording;
    connection->flow =
        flow_new(link, take_packet, a, run->recording ? recording_interface(run->recording, link) : 0);
}

void analyser_detach(struct analyser *a)
{
    g_clear_pointer(&a->engine, rdm1_engine_free);
    g_clear_pointer(&a->finding, rdm1_finding_unref);
    g_clear_pointer(&a->packet, g_byte_array_unref);
}

char *analyser_describe(const struct analyser *a)
{
    const struct rdm1_rule *rule = &rdm1_rules[a->finding->rule];
    g_autofree char *text = g_strdup_printf("%s: %s [%s]", rule->name, a->finding->text, rule->reference);

    if (a->recording)
        return g_steal_pointer(&text);

    /* Without a recording, the number of a frame leads nowhere. */
    g_autoptr(GRegex) frame = g_regex_new("frame [0-9]+", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(frame, text, -1, 0, "an earlier message", 0, NULL);
}
