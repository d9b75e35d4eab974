/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "capture.h"

struct capture capture;

static void release(void *packets)
{
    g_array_unref(packets);
}

void capture_start(void)
{
    capture = (struct capture){scratch_keep(g_array_new(FALSE, FALSE, sizeof(struct packet)), release),
                               .ns = 1700000000 * RDM1_SECOND, .statistics = true};
}

uint32_t last_frame(void)
{
    return capture.forgotten + capture.packets->len;
}

struct packet *packet_at(uint32_t frame)
{
    g_assert(frame > capture.forgotten && frame <= last_frame());
    return &g_array_index(capture.packets, struct packet, frame - capture.forgotten - 1);
}

uint32_t capture_add(int side, uint32_t link_type, struct bytes bytes, bool sequenced)
{
    struct packet packet = {bytes,
                            bytes.size,
                            link_type,
                            capture.ns += PACKET_TIME,
                            side,
                            last_frame() + 1,
                            .sequenced = sequenced};

    if (capture.drops_packets)
        return 0;
    g_array_append_val(capture.packets, packet);
    if (capture.snap_length != 0)
        cut_frame(packet.origin, capture.snap_length);
    return packet.origin;
}

void pause_ms(int64_t ms)
{
    capture.ns += ms * RDM1_MILLISECOND;
}

void idle_ms(int64_t ms)
{
    pause_ms(ms);
    capture_add(BYSTANDER, RDM1_LINK_ETHERNET, ethernet(0x806, zeros(46)), false);
}

void lose_frames(uint32_t from, uint32_t count)
{
    g_array_remove_range(capture.packets, from - capture.forgotten - 1, MIN(count, last_frame() + 1 - from));
}

void keep_only(int side)
{
    for (uint32_t frame = last_frame(); frame > 0; frame--)
        if (packet_at(frame)->side == !side)
            lose_frames(frame, 1);
}

void cut_frame(uint32_t frame, uint32_t size)
{
    packet_at(frame)->bytes = first(packet_at(frame)->bytes, size);
}

void swap_frames(uint32_t a, uint32_t b)
{
    struct packet was_a = *packet_at(a), was_b = *packet_at(b);

    *packet_at(a) = was_b;
    *packet_at(b) = was_a;
    packet_at(a)->ns = was_a.ns;
    packet_at(b)->ns = was_b.ns;
}

void copy_frame(uint32_t frame)
{
    struct packet copy = *packet_at(frame);

    g_array_insert_val(capture.packets, frame - capture.forgotten, copy);
}

void copy_every_frame(void)
{
    merge_two_taps(MICROSECOND);
}

static gint by_time(gconstpointer a, gconstpointer b)
{
    int64_t later = ((const struct packet *)a)->ns - ((const struct packet *)b)->ns;

    return (later > 0) - (later < 0);
}

void sort_frames(void)
{
    g_array_sort(capture.packets, by_time);
}

void skew_clock(int side, int64_t ns)
{
    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        packet_at(frame)->ns += packet_at(frame)->side == side ? ns : 0;
    g_array_sort(capture.packets, by_time);
}

void step_clock_back(uint32_t frame, int64_t ns)
{
    for (; frame <= last_frame(); frame++)
        packet_at(frame)->ns -= ns;
    capture.ns -= ns;
}

void merge_two_taps(int64_t ns)
{
    for (uint32_t frame = 1, count = last_frame(); frame <= count; frame++) {
        struct packet copy = *packet_at(frame);
        copy.ns += ns;
        g_array_append_val(capture.packets, copy);
    }
    g_array_sort(capture.packets, by_time);
}
