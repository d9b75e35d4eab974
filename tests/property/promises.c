/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tests the engine's two promises on seeded traffic, under each kind of damage:
 *
 * 1. No false blame. Damage to the capture never raises an error or a warning.
 * 2. No blind pass. A fault is reported, or a coverage limit names its rule.
 *
 * usage: promises [FIRST_SEED [COUNT [FOLDER]]]
 *
 * Each capture that fails is saved in FOLDER.
 */
#include <stdio.h>

#include "core/codec/xdr.h"
#include "damage.h"

enum {
    DEFAULT_COUNT = 400
};

struct trial {
    const struct traffic *traffic;
    const struct damage *damage;
    const struct run *run;
    GArray *sent;  /* the packets before the recorder's damage */
    bool *present; /* by frame of `sent`: the packet survived the damage */
    bool stepped_in_pause;
};

static const struct packet *sent_at(const struct trial *t, uint32_t frame)
{
    return &g_array_index(t->sent, struct packet, frame - 1);
}

static bool lost_any(const struct trial *t, uint32_t from, uint32_t to)
{
    while (from <= to && t->present[from])
        from++;
    return from <= to;
}

/*
 * Returns true if the capture lacks the side's last request, and also the final ACK that would have revealed
 * the loss.
 */
static bool lost_without_trace(const struct trial *t, int side)
{
    uint32_t last = t->sent->len;

    while (last > 0 && !(sent_at(t, last)->side == side && sent_at(t, last)->sequenced))
        last--;
    return !t->present[last] && !t->present[t->traffic->tail + (side == SERVER)] &&
           (rdm1_has_queue_pairs(t->traffic->transport) || !t->present[t->traffic->tail + (side == CLIENT)]);
}

static bool is_fault_of_order(const struct trial *t)
{
    return rdm1_has_queue_pairs(t->traffic->transport) &&
           (t->traffic->fault == RULE_CREDIT_OVERRUN || t->traffic->fault == RULE_DUPLICATE_XID ||
            t->traffic->fault == RULE_UNMATCHED_REPLY);
}

/* Returns true if the fault lies in the order of the two directions, and no ACK proves that order. */
static bool rests_on_order(const struct trial *t)
{
    return !t->traffic->acks_at_once && is_fault_of_order(t);
}

static bool hides_the_order(const struct trial *t)
{
    return t->damage->apply == skew && rests_on_order(t);
}

/* Setting the clock back during a wait hides the length of that wait. */
static bool hides_the_wait(const struct trial *t)
{
    return t->damage->limit == RDM1_CLOCK_STEP && t->stepped_in_pause;
}

/*
 * Returns true if the damage removes no information from this traffic. Clock errors do on UDP, which has no
 * ACKs to order packets by.
 */
static bool is_harmless(const struct trial *t)
{
    return t->damage->harmless && !hides_the_order(t) &&
           ((t->damage->apply != skew && t->damage->limit != RDM1_REPEATED_PACKETS) ||
            t->traffic->transport != RDM1_UDP);
}

static bool is_wait(enum rdm1_rule_id rule)
{
    return rule == RULE_HUNG_CALL || rule == RULE_STALLED_CALL || rule == RULE_UNANSWERED_CALL;
}

static const char *false_blame(const struct trial *t)
{
    const GPtrArray *findings = t->run->report->findings;
    uint32_t planted = 0;

    for (guint i = 0; i < findings->len; i++) {
        const struct rdm1_finding *f = findings->pdata[i];
        int peer = peer_of(f->connection, f->side);

        if (rdm1_rules[f->rule].severity == RDM1_NOTE ||
            (is_wait(f->rule) && (lost_without_trace(t, CLIENT) || lost_without_trace(t, SERVER))))
            continue;
        /* If the close is lost, an unanswered call looks like a hung one. */
        if (f->rule == RULE_HUNG_CALL && t->traffic->fault == RULE_UNANSWERED_CALL &&
            lost_any(t, t->traffic->tail, t->sent->len))
            continue;
        /* A failed link leaves a call without a reply. */
        if ((f->rule == RULE_HUNG_CALL || f->rule == RULE_STALLED_CALL) &&
            (t->traffic->fault == RULE_RETRIES_EXHAUSTED || t->traffic->fault == RULE_RDMA_REFUSED))
            continue;
        /*
         * A gap that could hide the reply turns a hang into a stall, and a lost reply turns a stall into a
         * hang.
         */
        if (!is_harmless(t) && rdm1_rules[f->rule].effect == RDM1_STALLS && is_wait(t->traffic->fault) &&
            peer == SERVER)
            continue;
        if (!is_harmless(t) && f->rule == t->traffic->fault && strstr(f->text, "but the capture may lack"))
            continue;
        if (f->rule != t->traffic->fault || peer != t->traffic->culprit ||
            (planted++ > 0 && !(t->damage->limit == RDM1_REPEATED_PACKETS && !is_harmless(t))))
            return scratch_printf("false blame: %s in frame %u: %s", rdm1_rules[f->rule].name, f->frame,
                                  f->text);
    }
    return NULL;
}

/* Returns true if the capture lacks part of the fault, and nothing in the capture shows the loss. */
static bool fault_left_no_trace(const struct trial *t)
{
    const struct traffic *traffic = t->traffic;
    bool ends_it = traffic->fault == RULE_UNANSWERED_CALL || traffic->fault == RULE_HUNG_CALL;

    if (ends_it && lost_any(t, traffic->tail, t->sent->len))
        return true;
    /* NAKs, retransmissions and set-up packets take no sequence number, so their loss leaves no gap. */
    if (traffic->transport == RDM1_UDP || !(rdm1_rules[traffic->fault].found_in & RDM1_IN_MESSAGES ||
                                            rdm1_rules[traffic->fault].found_in & RDM1_IN_TRANSFERS))
        return lost_any(t, traffic->fault_from, traffic->fault_to);
    for (uint32_t frame = traffic->fault_to + 1; frame <= t->sent->len; frame++)
        if (t->present[frame] && sent_at(t, frame)->sequenced && sent_at(t, frame)->side == traffic->culprit)
            return false;
    return lost_any(t, traffic->fault_from, traffic->fault_to);
}

static bool is_named_by_a_limit(const struct rdm1_coverage *coverage, enum rdm1_rule_id rule)
{
    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        if (rdm1_limit_turns_off(&coverage->limits[gap], rule))
            return true;
    return false;
}

static const char *blind_pass(const struct trial *t)
{
    const struct rdm1_report *report = t->run->report;
    enum rdm1_rule_id fault = t->traffic->fault;

    if (fault == RULE_COUNT || report->counts[fault] > 0 || hides_the_order(t) || hides_the_wait(t))
        return NULL;
    /* A reply that is late by the second recording's clock offset may be one that only that recording has. */
    bool merged_stall = fault == RULE_STALLED_CALL && t->damage->limit == RDM1_REPEATED_PACKETS;
    if ((!is_harmless(t) || rests_on_order(t) || merged_stall) &&
        is_named_by_a_limit(&report->coverage, fault))
        return NULL;
    /* A capture without a message never passes. */
    if (!is_harmless(t) &&
        (report->messages == 0 || fault_left_no_trace(t) ||
         (is_wait(fault) && report->counts[RULE_STALLED_CALL] + report->counts[RULE_HUNG_CALL] > 0)))
        return NULL;
    return scratch_printf("blind pass: %s", rdm1_rules[fault].name);
}

static const char *needless_limit(const struct trial *t)
{
    const struct rdm1_limit *limits = t->run->report->coverage.limits;

    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        if (limits[gap].first_frame != 0 && gap != t->damage->limit &&
            !(gap == RDM1_OUT_OF_ORDER && rests_on_order(t)))
            return scratch_printf("the limit %s, though nothing is missing", rdm1_gap_name(gap));
    if (t->damage->limit != RDM1_CERTAIN && limits[t->damage->limit].first_frame == 0 && !hides_the_wait(t))
        return scratch_printf("no limit %s", rdm1_gap_name(t->damage->limit));
    return NULL;
}

/*
 * Returns true if a mirror cut all the data of a segment and corrected its length, which leaves a bare ACK.
 */
static bool lost_whole_payload(const struct trial *t)
{
    uint32_t bare = UINT32_MAX;

    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        bare = MIN(bare, packet_at(frame)->length);
    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        if (packet_at(frame)->length == bare &&
            sent_at(t, packet_at(frame)->origin)->length > sent_at(t, 1)->length)
            return true;
    return false;
}

/* Also removes the links' series, since writing them as JSON would take most of the test's time. */
static bool has_negative_time(const struct rdm1_report *report)
{
    bool negative = false;

    for (guint i = 0; i < report->links.busiest->len; i++) {
        const struct rdm1_timeline *t =
            &((const struct rdm1_link_totals *)report->links.busiest->pdata[i])->timeline;

        for (guint n = 0; n < t->intervals->len; n++)
            negative |=
                t->interval_ns < 0 || g_array_index(t->intervals, struct rdm1_interval, n).response_ns < 0;
        g_array_set_size(t->intervals, 0);
    }
    return negative || strstr(json_of(report), "seconds\":-");
}

/* Returns true if packets were only lost or cut, on a network that kept their order. */
static bool keeps_order(const struct trial *t)
{
    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        if (packet_at(frame)->ns != sent_at(t, packet_at(frame)->origin)->ns ||
            (frame > 1 && packet_at(frame)->origin <= packet_at(frame - 1)->origin))
            return false;
    return t->damage->network == HEALTHY;
}

static const char *harm(const struct trial *t)
{
    const struct rdm1_report *r = t->run->report;

    if (has_negative_time(r))
        return "a negative time";
    if (t->damage->limit == RDM1_CUT_PACKETS && r->coverage.limits[RDM1_CAPTURE_LOSS].first_frame != 0 &&
        !lost_whole_payload(t))
        return "a cut that is called a loss";
    if (r->coverage.limits[RDM1_OUT_OF_ORDER].first_frame != 0 && keeps_order(t) && !is_fault_of_order(t))
        return "a loss that is called disorder";
    if (!is_harmless(t))
        return NULL;
    if (r->messages != t->traffic->messages || r->connection_count != t->traffic->connections)
        return "other messages or connections than were sent";
    if (r->counts[RULE_CAPTURE_GAP] + r->counts[RULE_SKIPPED_BYTES] + r->counts[RULE_TRUNCATED] +
            r->counts[RULE_CHUNK_INCOMPLETE] >
        0)
        return "a note of a gap that is none";
    /* A retransmission that clock skew puts ahead of its RNR NAK looks as if the network caused it. */
    if (t->damage->network == HEALTHY && r->counts[RULE_PACKETS_RESENT] > 0 &&
        t->traffic->fault != RULE_RETRIES_EXHAUSTED &&
        (t->damage->apply != skew || r->counts[RULE_RECEIVER_NOT_READY] == 0))
        return "a note of resends that are none";
    return needless_limit(t);
}

/* Each reassembled message must be a prefix of one that was sent, and all of it when nothing is missing. */
static const char *invented_bytes(const struct trial *t)
{
    const GArray *wholes = t->run->wholes;
    GHashTable *const *rpc = t->traffic->rpc;

    if (t->traffic->fault != RULE_COUNT || !rdm1_is_native(t->traffic->transport))
        return NULL;
    if (is_harmless(t) && wholes->len != g_hash_table_size(rpc[CLIENT]) + g_hash_table_size(rpc[SERVER]))
        return "another number of whole messages than were sent";
    for (guint i = 0; i < wholes->len; i++) {
        const struct recorded_whole *whole = &g_array_index(wholes, struct recorded_whole, i);
        gsize size = 0;
        const uint8_t *bytes = g_bytes_get_data(whole->bytes, &size);

        if (size < 8 && !is_harmless(t))
            continue;

        GBytes *sent =
            size < 8 ? NULL : g_hash_table_lookup(rpc[bytes[7] & 1], GUINT_TO_POINTER(xdr_load32(bytes)));
        if (!sent || size > g_bytes_get_size(sent) ||
            memcmp(bytes, g_bytes_get_data(sent, NULL), size) != 0 ||
            (is_harmless(t) && size < g_bytes_get_size(sent)))
            return scratch_printf("the whole message in frame %u is not what was sent", whole->frame);
    }
    return NULL;
}

static void save(const char *path)
{
    FILE *file = fopen(path, "wb");
    struct bytes header =
        WORDS(0xa1b23c4d, 2 << 16 | 4, 0, 0, 1 << 18, last_frame() > 0 ? packet_at(1)->link_type : 1);

    if (!file)
        g_error("cannot write %s", path);
    fwrite(header.data, 1, header.size, file);
    for (uint32_t frame = 1; frame <= last_frame(); frame++) {
        const struct packet *p = packet_at(frame);
        struct bytes record = JOIN(
            WORDS((uint32_t)(p->ns / RDM1_SECOND), (uint32_t)(p->ns % RDM1_SECOND), p->bytes.size, p->length),
            p->bytes);
        fwrite(record.data, 1, record.size, file);
    }
    fclose(file);
}

static void release_array(void *array)
{
    g_array_unref(array);
}

static const char *try_damage(uint32_t seed, const struct damage *damage)
{
    static const char *(*const checks[])(const struct trial *) = {false_blame, blind_pass, harm,
                                                                  invented_bytes};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed + g_str_hash(damage->name));
    struct trial t = {make_traffic(seed, damage->network), .damage = damage};
    const char *broken = NULL;

    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        packet_at(frame)->origin = frame;
    t.sent = scratch_keep(g_array_copy(capture.packets), release_array);
    t.present = scratch_keep(g_new0(bool, last_frame() + 3), g_free);
    if (damage->apply)
        damage->apply(random);
    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        t.present[packet_at(frame)->origin] = true;
    for (uint32_t frame = 2; damage->limit == RDM1_CLOCK_STEP && frame <= last_frame(); frame++) {
        int64_t pause = sent_at(&t, frame)->ns - sent_at(&t, frame - 1)->ns;
        t.stepped_in_pause |=
            pause > RDM1_ORDER_WINDOW && packet_at(frame)->ns - packet_at(frame - 1)->ns != pause;
    }
    t.run = run_finish(run_start(true));
    for (size_t i = 0; i < G_N_ELEMENTS(checks) && !broken; i++)
        broken = checks[i](&t);
    return broken;
}

static unsigned try_seed(uint32_t seed, const char *folder)
{
    static const struct damage none = {"none", true, HEALTHY, .apply = NULL};
    unsigned failures = 0;

    for (size_t i = 0; i <= damage_count; i++) {
        const struct damage *damage = i == 0 ? &none : &damages[i - 1];

        start_afresh();

        const char *broken = try_damage(seed, damage);
        if (!broken)
            continue;
        failures++;
        printf("seed %u, %s, %s: %s\n", seed, rdm1_transport_name(transport_of(seed)), damage->name, broken);
        if (folder)
            save(scratch_printf("%s/%u-%s.pcap", folder, seed, damage->name));
    }
    return failures;
}

int main(int argc, char **argv)
{
    /* Seeds beyond the default ones that each reach a rare case. */
    static const uint32_t rare[] = {660,   785,   1074,  1439,  1918,  1969,  2372,  2985,  4184,  5782,
                                    6502,  7027,  7053,  9614,  10204, 10312, 10569, 10875, 13649, 14898,
                                    15893, 17519, 18229, 19628, 20165, 26278, 28268, 30628, 32563};
    guint64 first_seed = 1, count = DEFAULT_COUNT;
    unsigned failures = 0;

    if ((argc > 1 && !g_ascii_string_to_unsigned(argv[1], 10, 0, INT32_MAX, &first_seed, NULL)) ||
        (argc > 2 && !g_ascii_string_to_unsigned(argv[2], 10, 1, INT32_MAX, &count, NULL)) || argc > 4) {
        fputs("usage: promises [FIRST_SEED [COUNT [FOLDER]]]\n", stderr);
        return 2;
    }
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (uint32_t seed = (uint32_t)first_seed; seed < first_seed + count; seed++)
        failures += try_seed(seed, argc > 3 ? argv[3] : NULL);
    for (size_t i = 0; argc == 1 && i < G_N_ELEMENTS(rare); i++, count++)
        failures += try_seed(rare[i], NULL);
    scratch_release(0);
    printf("%u of %" G_GUINT64_FORMAT " captures failed\n", failures, count * (1 + damage_count));
    return failures > 0;
}
