/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/transport/deframer.h"

/* In these tests a record is '<', a digit that gives its total size, and the rest. */
static const char *out;

static enum rdm1_prefix measure(void *owner G_GNUC_UNUSED, const uint8_t *bytes, size_t available,
                                uint32_t *size)
{
    if (bytes[0] != '<')
        return RDM1_PREFIX_BAD_MAGIC;
    if (available < 2)
        return RDM1_PREFIX_PARTIAL;
    *size = bytes[1] - (uint32_t)'0';
    return RDM1_PREFIX_OK;
}

static bool opens(void *owner G_GNUC_UNUSED, struct rdm1_span span)
{
    return span.captured >= 2 && span.bytes[0] == '<';
}

static size_t find(const uint8_t *bytes, size_t available)
{
    const uint8_t *start = memchr(bytes, '<', available);

    return start ? (size_t)(start - bytes) : available;
}

static void record(void *owner G_GNUC_UNUSED, const struct rdm1_record *r)
{
    out = scratch_printf("%s%.*s%s%s ", out, (int)r->bytes.captured, r->bytes.bytes, r->damage ? "..." : "",
                         r->unverified ? "?" : "");
}

static void junk(void *owner G_GNUC_UNUSED, const uint8_t *bytes G_GNUC_UNUSED, uint32_t count G_GNUC_UNUSED)
{
    out = scratch_printf("%sjunk ", out);
}

static void note(void *owner G_GNUC_UNUSED, enum rdm1_hole_note kind G_GNUC_UNUSED,
                 uint64_t count G_GNUC_UNUSED)
{
    out = scratch_printf("%sgap ", out);
}

static void part(void *owner G_GNUC_UNUSED, enum rdm1_part kind G_GNUC_UNUSED,
                 const uint8_t *bytes G_GNUC_UNUSED, uint32_t size G_GNUC_UNUSED)
{
}

static void release(void *deframer)
{
    rdm1_deframer_clear(deframer);
}

static struct rdm1_deframer *started(void)
{
    static const struct rdm1_format format = {2, measure, opens, find, record, junk, note, part};
    struct rdm1_context *context = scratch_new(struct rdm1_context);
    struct rdm1_deframer *d = scratch_keep(scratch_new(struct rdm1_deframer), release);

    out = "";
    rdm1_deframer_init(d, context, &format, NULL);
    return d;
}

/*
 * Feeds space-separated segments, in which '?' stands for a lost byte and '.' for one that the snap length
 * cut. Returns the deframer's output.
 */
static const char *records_of(struct rdm1_deframer *d, const char *segments)
{
    for (uint32_t size = 0; *segments; segments += size + (segments[size] == ' ')) {
        size = (uint32_t)strcspn(segments, " ");
        if (*segments == '?')
            rdm1_deframer_lose(d, size, RDM1_CAPTURE_LOSS);
        else
            rdm1_deframer_feed(d, cut(bytes_of(segments, size), (uint32_t)strcspn(segments, ". ")), 1,
                               d->position);
    }
    return out;
}

CASE(records_need_not_keep_to_segments)
{
    assert_string_equal(records_of(started(), "<3a<4b c< 5d e f<2"), "<3a <4bc <5def <2 ");
}

CASE(junk_is_reported_once_and_skipped)
{
    assert_string_equal(records_of(started(), "<3axy z<3b"), "<3a junk <3b ");
}

CASE(a_hole_inside_a_record_cuts_it_there_and_costs_no_other)
{
    assert_string_equal(records_of(started(), "<7a ?? bc<3d"), "<7a... <3d ");
}

CASE(a_cut_inside_a_record_costs_no_other)
{
    assert_string_equal(records_of(started(), "<7a.. bc<3d"), "<7a... <3d ");
}

CASE(a_cut_that_takes_the_start_of_a_record_is_a_gap)
{
    assert_string_equal(records_of(started(), "<3a.... <3d"), "<3a gap <3d ");
}

CASE(records_after_a_hole_are_unverified_until_one_ends_with_its_segment)
{
    assert_string_equal(records_of(started(), "??? x<3a<3b<3c"), "<3a? <3b? <3c ");
}

CASE(junk_behind_an_unverified_record_is_a_gap)
{
    assert_string_equal(records_of(started(), "??? x<3axx<3c"), "<3a? gap <3c ");
}

CASE(a_late_start_inside_a_record_is_a_gap)
{
    struct rdm1_deframer *d = started();

    rdm1_deframer_start_inside(d, 0);
    assert_string_equal(records_of(d, "xy<3a"), "gap <3a ");
}

CASE(the_deframer_holds_what_came_and_not_what_a_length_promises)
{
    struct rdm1_deframer *d = started();

    records_of(d, "<9a");
    assert_true(rdm1_deframer_inside(d));
    assert_int_equal(rdm1_deframer_remaining(d), 6);
    assert_int_equal(d->context->held_bytes, 3);
}
