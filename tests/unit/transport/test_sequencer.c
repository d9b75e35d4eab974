/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/transport/sequencer.h"

/*
 * The sequencer's output. '?' is a byte that the capture lost, and '!' one that is missing for another
 * reason.
 */
static const char *out;
static unsigned resends;

static void deliver(void *owner G_GNUC_UNUSED, const struct rdm1_run *run, int64_t from)
{
    out = scratch_printf("%s%.*s", out, (int)MIN(run->end - from, 8),
                         run->packet->payload.bytes + (from - run->position));
}

static void skip_hole(void *owner G_GNUC_UNUSED, const struct rdm1_hole *hole)
{
    out = scratch_printf("%s%.*s", out, (int)MIN(hole->end - hole->position, 8),
                         hole->gap == RDM1_CAPTURE_LOSS ? "????????" : "!!!!!!!!");
}

static void resent(void *owner G_GNUC_UNUSED, const struct rdm1_packet *packet G_GNUC_UNUSED,
                   struct rdm1_resend *again G_GNUC_UNUSED)
{
    resends++;
}

static void release(void *sequencer)
{
    rdm1_sequencer_clear(sequencer);
}

static struct rdm1_sequencer *started(void)
{
    static const struct rdm1_sequencer_calls calls = {deliver, skip_hole, resent};
    struct rdm1_context *context = scratch_new(struct rdm1_context);
    struct rdm1_sequencer *s = scratch_keep(scratch_new(struct rdm1_sequencer), release);

    out = "";
    resends = 0;
    rdm1_sequencer_init(s, context, &calls, NULL);
    rdm1_sequencer_start(s, 0);
    return s;
}

static enum rdm1_placement add_packet(struct rdm1_sequencer *s, int64_t position, struct rdm1_packet packet)
{
    return rdm1_sequencer_add(s,
                              &(struct rdm1_run){&packet, position, .end = position + packet.payload.length});
}

static enum rdm1_placement add(struct rdm1_sequencer *s, int64_t position, const char *text)
{
    return add_packet(s, position, (struct rdm1_packet){.payload = whole(bytes_of(text, strlen(text)))});
}

CASE(packets_come_out_in_order_and_once)
{
    struct rdm1_sequencer *s = started();

    assert_int_equal(add(s, 6, "gh"), RDM1_HELD);
    assert_int_equal(add(s, 3, "defg"), RDM1_HELD);
    assert_int_equal(add(s, 0, "ab"), RDM1_DELIVERED);
    assert_int_equal(add(s, 0, "ab"), RDM1_REPEATED);
    assert_int_equal(add(s, 1, "bcd"), RDM1_DELIVERED);
    assert_string_equal(out, "abcdefgh");
    assert_int_equal(s->context->held_bytes, 0);
}

CASE(a_hole_is_lost_only_as_far_as_it_is_acknowledged)
{
    struct rdm1_sequencer *s = started();

    add(s, 4, "ef");
    rdm1_sequencer_acked(s, 2);
    assert_string_equal(out, "??");
    add(s, 2, "cd");
    assert_string_equal(out, "??cdef");
}

static void deliver_and_give_up(void *sequencer, const struct rdm1_run *run, int64_t from)
{
    rdm1_sequencer_give_up(sequencer, 6);
    deliver(NULL, run, from);
}

static void skip_and_give_up(void *sequencer, const struct rdm1_hole *hole)
{
    rdm1_sequencer_give_up(sequencer, 6);
    skip_hole(NULL, hole);
}

CASE(giving_up_from_inside_a_call_takes_effect_after_it)
{
    static const struct rdm1_sequencer_calls calls = {deliver_and_give_up, skip_and_give_up, resent};

    for (int fills = 0; fills < 2; fills++) {
        struct rdm1_sequencer *s = started();

        s->calls = &calls;
        s->owner = s;
        add(s, 2, "cd");
        add(s, 6, "gh");
        if (fills)
            add(s, 0, "ab");
        else
            rdm1_sequencer_give_up(s, 2);
        assert_string_equal(out, fills ? "abcd??gh" : "??cd??gh");
    }
}

CASE(bytes_that_come_after_their_acknowledgement_are_kept)
{
    struct rdm1_sequencer *s = started();

    rdm1_sequencer_acked(s, 4);
    add(s, 0, "ab");
    add(s, 4, "ef");
    assert_string_equal(out, "ab??ef");
}

CASE(a_hole_that_was_naked_and_never_filled_is_not_the_captures)
{
    struct rdm1_sequencer *s = started();

    rdm1_sequencer_acked(s, 0);
    add(s, 1, "b");
    rdm1_sequencer_nak(s, 0, false);
    rdm1_sequencer_flush(s, 0);
    assert_string_equal(out, "!b");
}

CASE(a_repeat_is_a_resend_unless_it_is_a_copy)
{
    struct rdm1_sequencer *s = started();

    add(s, 0, "ab");
    add_packet(s, 0, (struct rdm1_packet){.payload = whole(TEXT("ab")), .copy = true});
    assert_int_equal(resends, 0);
    add(s, 0, "ab");
    assert_int_equal(resends, 1);
}

CASE(without_acknowledgements_a_hole_waits_for_eight_packets)
{
    struct rdm1_sequencer *s = started();

    for (int position = 1; position <= 8; position++)
        assert_int_equal(add(s, position, "x"), RDM1_HELD);
    assert_int_equal(add(s, 9, "x"), RDM1_DELIVERED);
    assert_string_equal(out, "?xxxxxxxxx");
}

CASE(a_sequencer_holds_no_more_than_32_mib)
{
    struct rdm1_sequencer *s = started();
    struct rdm1_packet mebibyte = {.payload = whole(zeros(1 << 20))};

    rdm1_sequencer_acked(s, 0);
    for (int64_t n = 1; n <= 32; n++)
        assert_int_equal(add_packet(s, n << 20, mebibyte), n < 32 ? RDM1_HELD : RDM1_DELIVERED);
}

CASE(over_the_limit_of_the_whole_capture_no_hole_waits)
{
    struct rdm1_sequencer *s = started();

    s->context->held_bytes = RDM1_MAX_HELD_BYTES;
    add(s, 2, "cd");
    assert_string_equal(out, "!!cd");
}
