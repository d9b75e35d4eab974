/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "framing.h"

#include <inttypes.h>

void rdm1_raise_limit(struct rdm1_judge *judge, enum rdm1_limit_kind kind)
{
    rdm1_can_judge(judge, RULE_COUNT, RDM1_OVER_LIMIT);
    if (judge->capture->limits_raised[kind])
        return;
    judge->capture->limits_raised[kind] = true;
    if (kind == RDM1_LIMIT_HELD_BYTES)
        rdm1_find(judge, RULE_LIMIT_REACHED, 0, 0,
                  "the limit of %u MiB of held bytes is reached; from here on, missing packets are not "
                  "waited for, and only the start of a long message is checked",
                  RDM1_MAX_HELD_BYTES >> 20);
    else if (kind == RDM1_LIMIT_CONNECTIONS)
        rdm1_find(judge, RULE_LIMIT_REACHED, 0, 0,
                  "the limit of %u open connections is reached; from here on, each new connection replaces "
                  "the one that has been idle longest",
                  RDM1_MAX_CONNECTIONS);
    else
        rdm1_find(
            judge, RULE_LIMIT_REACHED, 0, 0,
            "the limit of %u calls in flight, or of %u MiB of their chunk lists, is reached; from here on, a "
            "connection's oldest call is forgotten for each new one",
            RDM1_MAX_CALLS, RDM1_MAX_OFFER_BYTES >> 20);
}

void rdm1_raise_gap(struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    enum rdm1_rule_id note =
        rdm1_is_native(event->connection->transport) ? RULE_CAPTURE_GAP : RULE_SKIPPED_BYTES;
    const char *record = event->connection->transport == RDM1_IWARP ? "FPDU" : "RDM1 frame";
    uint64_t count = event->missing.count;

    switch (event->missing.note) {
    case RDM1_HOLE_UNREMARKABLE:
        break;
    case RDM1_HOLE_INSIDE_RECORD:
        rdm1_find(judge, note, 0, 0, "the capture lacks %" PRIu64 " bytes inside an %s", count, record);
        break;
    case RDM1_HOLE_BYTES:
        rdm1_find(judge, note, 0, 0, "the capture lacks %" PRIu64 " bytes; decoding resumes at the next %s",
                  count, record);
        break;
    case RDM1_HOLE_PACKETS:
        rdm1_find(judge, note, 0, 0, "the capture lacks %" PRIu64 " packet%s of this sender, from PSN %u on",
                  count, rdm1_plural(count), event->missing.psn);
        break;
    case RDM1_HOLE_CUT_START:
        rdm1_find(judge, note, 0, 0,
                  "the capture cut off the start of an %s; decoding resumes at the next one captured",
                  record);
        break;
    case RDM1_HOLE_BEFORE_FIRST_RECORD:
        rdm1_find(judge, note, 0, 0,
                  "the capture starts inside an %s; %" PRIu64 " bytes came before the first whole one",
                  record, count);
        break;
    case RDM1_HOLE_AFTER_UNVERIFIED:
        rdm1_find(judge, note, 0, 0, "no %s begins where one should; decoding resumes at the next one",
                  record);
        break;
    case RDM1_HOLE_WHOLE_DIRECTION:
        rdm1_find(judge, note, 0, 0,
                  "the capture has no packet from this end, though its peer acknowledged data");
        break;
    case RDM1_HOLE_HELD_BYTES_LIMIT:
        rdm1_raise_limit(judge, RDM1_LIMIT_HELD_BYTES);
        break;
    case RDM1_HOLE_CONNECTIONS_LIMIT:
        rdm1_raise_limit(judge, RDM1_LIMIT_CONNECTIONS);
        break;
    }
}

void rdm1_raise_junk(struct rdm1_judge *judge, const struct rdm1_junk *junk, uint32_t frame,
                     const char *ending)
{
    static const enum rdm1_rule_id rules[] = {[RDM1_JUNK_OPENS] = RULE_BAD_MAGIC,
                                              [RDM1_JUNK_BYTES] = RULE_BAD_MAGIC,
                                              [RDM1_JUNK_TOO_LONG] = RULE_FRAME_TOO_LONG,
                                              [RDM1_JUNK_UNFINISHED] = RULE_INCOMPLETE_FRAME};
    char hex[3 * sizeof junk->start + 1] = "";
    struct rdm1_finding draft = rdm1_draft(judge, rules[junk->kind]);

    draft.frame = frame;
    draft.has_xid = junk->has_xid;
    draft.xid = junk->xid;
    switch (junk->kind) {
    case RDM1_JUNK_OPENS:
        rdm1_raise(
            judge, &draft,
            "the connection opens with bytes other than \"RDM1\"; decoding resumes at the first RDM1 frame");
        break;
    case RDM1_JUNK_BYTES:
        for (size_t i = 0; i < junk->have; i++)
            g_snprintf(hex + 3 * i, sizeof hex - 3 * i, " %02x", junk->start[i]);
        rdm1_raise(judge, &draft,
                   "the magic number \"RDM1\" must come here, but the stream has%s; decoding resumes at the "
                   "next RDM1 frame",
                   hex);
        break;
    case RDM1_JUNK_TOO_LONG:
        rdm1_raise(judge, &draft,
                   "an RDM1 frame announces %u bytes, over the limit of %u (rdm1.max_frame); decoding "
                   "resumes at the next RDM1 frame",
                   junk->size, junk->have);
        break;
    case RDM1_JUNK_UNFINISHED:
        if (junk->size == 0)
            rdm1_raise(judge, &draft, "%s after %u of the 8 bytes of an RDM1 frame's prefix", ending,
                       junk->have);
        else
            rdm1_raise(judge, &draft, "%s after %u of an RDM1 frame's %u bytes", ending, junk->have,
                       junk->size);
        break;
    }
}
