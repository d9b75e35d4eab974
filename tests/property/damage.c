/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "damage.h"

static int64_t clock_error(GRand *random)
{
    int64_t ns = (1 + below(random, 8U << below(random, 11))) * MICROSECOND + 1;

    return g_rand_boolean(random) ? ns : -ns;
}

static void rewrap(uint32_t frame, struct bytes (*wrap)(struct bytes frame))
{
    struct packet *packet = packet_at(frame);
    uint32_t size = packet->bytes.size;

    if (packet->link_type != RDM1_LINK_ETHERNET)
        return;
    packet->bytes = wrap(packet->bytes);
    packet->length += packet->bytes.size - size;
}

static void mirror(GRand *random)
{
    uint32_t one_in = g_rand_boolean(random) ? 1 : 8;

    for (uint32_t frame = last_frame(); frame > 0; frame--) {
        if (below(random, one_in) != 0)
            continue;
        copy_frame(frame);
        if (g_rand_boolean(random))
            rewrap(frame, with_vlan);
    }
}

void skew(GRand *random)
{
    skew_clock(SERVER, clock_error(random));
}

static void merge(GRand *random)
{
    merge_two_taps(clock_error(random));
}

/*
 * Merges two recordings whose clocks differ by 16 ms to two minutes. That is more than a mirror's copy can be
 * late, and perhaps more than the capture is long.
 */
static void merge_far_apart(GRand *random)
{
    merge_two_taps((16 + below(random, 16U << below(random, 14))) * RDM1_MILLISECOND + 1);
}

static void step_clock(GRand *random)
{
    step_clock_back(2 + below(random, last_frame() - 1),
                    (100 + below(random, 100U << below(random, 16))) * RDM1_MILLISECOND);
}

static void tunnel(GRand *random)
{
    bool vxlan = g_rand_boolean(random);

    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        rewrap(frame, vxlan ? in_vxlan : in_erspan);
}

static void lose_one(GRand *random)
{
    if (last_frame() > 0)
        lose_frames(1 + below(random, last_frame()), 1);
}

static void lose_some(GRand *random)
{
    for (uint32_t count = 1 + below(random, 1 + last_frame() / 5); count > 0; count--)
        lose_one(random);
}

static void lose_burst(GRand *random)
{
    uint32_t count = 2 + below(random, 30);

    if (last_frame() > 0)
        lose_frames(1 + below(random, last_frame()), count);
}

/* Merges two recordings that each lack other packets. */
static void merge_lossy_taps(GRand *random)
{
    merge(random);
    lose_some(random);
}

/*
 * Merges a second recording that began later. Its clock differs by 1 to 9 ms: a difference of only a few
 * packets may not show in time, which docs/limits.md states.
 */
static void merge_late_tap(GRand *random)
{
    const uint32_t count = last_frame(), first = count / 3 + 1 + below(random, 1 + count / 3);
    const int64_t error = clock_error(random),
                  ns = error + (error < 0 ? -RDM1_MILLISECOND : RDM1_MILLISECOND);

    for (uint32_t frame = first; frame <= count; frame++) {
        struct packet copy = *packet_at(frame);

        copy.ns += ns;
        g_array_append_val(capture.packets, copy);
    }
    sort_frames();
}

/* Loses a burst of packets and counts them in the file's statistics, as dumpcap does. */
static void drop(GRand *random)
{
    uint32_t before = last_frame();

    lose_burst(random);
    capture.dropped = before - last_frame();
}

static void start_late(GRand *random)
{
    lose_frames(1, 1 + below(random, 1 + last_frame() / (g_rand_boolean(random) ? 2 : 20)));
}

static void end_early(GRand *random)
{
    lose_frames(1 + below(random, last_frame() + 1), ALL);
    capture.statistics = false;
}

/* Truncates packets. With `mirrored` the original length shrinks too, as on a mirror port. */
static void cut_packets(GRand *random, uint32_t one_in, bool mirrored)
{
    uint32_t size = 54 + below(random, 16U << below(random, 6));

    for (uint32_t frame = 1; frame <= last_frame(); frame++) {
        if (below(random, one_in) != 0)
            continue;
        /* Keep the transport header. */
        cut_frame(frame, size + (packet_at(frame)->bytes.data[12] == 0x86 ? 20 : 0));
        if (mirrored)
            packet_at(frame)->length = packet_at(frame)->bytes.size;
    }
}

static void snap(GRand *random)
{
    cut_packets(random, 1, false);
}

static void truncate_in_mirror(GRand *random)
{
    cut_packets(random, g_rand_boolean(random) ? 1 : 4, true);
    if (g_rand_boolean(random))
        tunnel(random);
}

static void one_direction(GRand *random)
{
    keep_only(g_rand_boolean(random));
}

static void two_kinds(GRand *random)
{
    static void (*const kinds[])(GRand *) = {lose_some,     lose_burst, start_late, end_early, snap,
                                             one_direction, mirror,     merge,      skew};

    for (int n = 0; n < 2; n++)
        kinds[below(random, G_N_ELEMENTS(kinds) - (n == 0 ? 3 : 0))](random);
}

const struct damage damages[] = {
    {"network-loss", true, LOSES, .apply = NULL},
    {"reordering", true, REORDERS, .apply = NULL},
    {"mirror", true, HEALTHY, .apply = mirror},
    {"skew", true, HEALTHY, .apply = skew},
    {"merge", true, HEALTHY, .apply = merge},
    {"skew-on-a-lossy-network", true, LOSES, .apply = skew},
    {"merge-on-a-lossy-network", true, LOSES, .apply = merge},
    {"tunnel", true, HEALTHY, .apply = tunnel},
    {"merge-far-apart", true, HEALTHY, merge_far_apart, RDM1_REPEATED_PACKETS},
    {"clock-step", true, HEALTHY, step_clock, RDM1_CLOCK_STEP},
    {"counted-drops", false, HEALTHY, .apply = drop},
    {"one-loss", false, HEALTHY, .apply = lose_one},
    {"loss", false, HEALTHY, .apply = lose_some},
    {"burst", false, HEALTHY, .apply = lose_burst},
    {"late-start", false, HEALTHY, .apply = start_late},
    {"early-end", false, HEALTHY, .apply = end_early},
    {"snap-length", false, HEALTHY, snap, RDM1_CUT_PACKETS},
    {"truncating-mirror", false, HEALTHY, truncate_in_mirror, RDM1_CUT_PACKETS},
    {"one-direction", false, HEALTHY, .apply = one_direction},
    {"two-kinds", false, HEALTHY, .apply = two_kinds},
    {"merge-of-lossy-taps", false, HEALTHY, .apply = merge_lossy_taps},
    {"merge-of-a-late-tap", false, HEALTHY, .apply = merge_late_tap},
    {"loss-on-a-lossy-network", false, LOSES, .apply = lose_some},
    {"late-start-on-a-lossy-network", false, LOSES, .apply = start_late},
};
const size_t damage_count = G_N_ELEMENTS(damages);
