/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The live source, feeding the engine from the loopback interface of a network namespace of the test's own.
 */
#include "support/cmocka.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "file/feed.h"
#include "record/netdev.h"
#include "record/wall_clock.h"

enum {
    SKIPPED = 77,
    PATIENCE_US = 60 * G_USEC_PER_SEC,
    STALL_MS = 300,
};

static void note_hang(void *hung, struct rdm1_finding *finding)
{
    *(bool *)hung |= finding->rule == RULE_HUNG_CALL;
}

/* Connects two TCP sockets, and sends a NULL call that is never answered. */
static void call(int sockets[2])
{
    struct sockaddr_in address = {AF_INET, htons(20049), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    uint32_t frame[] = {0x52444d31, 68, 7, 1, 8, 0, 0, 0, 0, 7, 0, 2, 100003, 3, 0, 0, 0, 0, 0};

    for (size_t i = 0; i < G_N_ELEMENTS(frame); i++)
        frame[i] = htonl(frame[i]);
    for (int i = 0; i < 2; i++)
        sockets[i] = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(sockets[0], (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(sockets[0], 1), 0);
    assert_int_equal(connect(sockets[1], (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(write(sockets[1], frame, sizeof frame), sizeof frame);
}

static void check_block(struct source *source, enum source_item item)
{
    const struct pcapng_block *block = source_block(source);
    const uint64_t time =
        (uint64_t)pcapng_get32(block, PCAPNG_PACKET_TIME) << 32 | pcapng_get32(block, PCAPNG_PACKET_TIME + 4);

    assert_int_equal(pcapng_get32(block, 0), item == SOURCE_PACKET ? PCAPNG_PACKET : PCAPNG_STATISTICS);
    assert_int_equal(time, item == SOURCE_PACKET ? source->packet.ns : source->statistics.ns);
    if (item == SOURCE_PACKET)
        assert_memory_equal(block->bytes->data + PCAPNG_PACKET_DATA, source->packet.bytes.bytes,
                            source->packet.bytes.captured);
}

static void statistics_show_a_hang_on_a_silent_link_and_close_the_capture(void **state G_GNUC_UNUSED)
{
    const gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
    struct rdm1_options options = rdm1_default_options();
    GError *error = NULL;
    bool hung = false;
    int sockets[2];

    options.analysis.stall_ms = STALL_MS;

    struct live *live = netdev_open(&(struct options){.interface = "lo", .buffer_kib = 4096}, &error);
    struct source *source = &live->source;
    struct feed feed = {
        .engine = rdm1_engine_new(&options, NULL,
                                  &(struct rdm1_listener){.finding = note_hang, .context = &hung}, 1)};
    enum source_item item = SOURCE_IDLE;
    assert_null(error);
    call(sockets);
    while (!hung) {
        assert_true(item != SOURCE_END && g_get_monotonic_time() < deadline);
        feed_item(&feed, source, item = source_next(source, &error));
        if (item == SOURCE_IDLE)
            poll(&(struct pollfd){live->fd, POLLIN, 0}, 1, 100);
        else
            check_block(source, item);
        assert_true(item != SOURCE_PACKET || source->packet.ns >= source->statistics.ns);
    }

    const uint32_t before = feed.frame;
    assert_int_equal(write(sockets[1], "x", 1), 1);

    const uint64_t stopping = wall_clock();
    live_stop(live, &error);
    while ((item = source_next(source, &error)) == SOURCE_PACKET)
        feed_item(&feed, source, item);
    assert_true(item == SOURCE_STATISTICS && feed.frame > before);
    assert_in_range(source->statistics.ns, stopping, wall_clock());
    assert_int_equal(source->statistics.counters[RDM1_ISB_USRDELIV], feed.frame);
    assert_true(source->statistics.present & 1 << RDM1_ISB_IFDROP);
    assert_true(source_next(source, &error) == SOURCE_END && !error);
    rdm1_engine_free(feed.engine);
    source_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_show_a_hang_on_a_silent_link_and_close_the_capture),
    };

    if (unshare(CLONE_NEWNET) != 0) {
        puts("skipped: needs root, to make a network namespace");
        return SKIPPED;
    }
    if (ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCSIFFLAGS,
              &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP}) != 0) {
        perror("cannot bring lo up");
        return 1;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
