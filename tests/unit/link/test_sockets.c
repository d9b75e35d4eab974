/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The TCP and UDP transports, on loopback. test_ipv6.py has the other address family. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/link.h"
#include "unit/support/unit.h"

enum {
    PATIENT_MS = 60000,
    SHORT_MS = 100,
    LARGE = 1 << 20
};

static int refused_option;

/* Linux accepts any buffer size, so this wrapper simulates a refusal. */
int real_setsockopt(int, int, int, const void *, socklen_t) __asm__("__real_setsockopt");
int staged_setsockopt(int, int, int, const void *, socklen_t) __asm__("__wrap_setsockopt");

int staged_setsockopt(int fd, int level, int option, const void *value, socklen_t size)
{
    if (level != SOL_SOCKET || option != refused_option)
        return real_setsockopt(fd, level, option, value, size);
    errno = ENOBUFS;
    return -1;
}

static struct end {
    struct link link;
    struct link_config config;
    uint8_t buffers[2][LARGE + 8];
    enum link_result result;
} server, client;

static const struct link_ops *const both_transports[] = {&link_tcp, &link_udp};

/* Gives both ends a free port on which nothing listens. */
static void prepare(const struct link_ops *ops)
{
    struct link probe;
    struct link_config config = {.ops = ops, .connect_timeout_ms = PATIENT_MS, .buffer_size = LARGE + 8};

    config.address.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(link_listen(&probe, &config), LINK_OK);
    config.address = probe.local;
    link_close(&probe);
    for (int i = 0; i < 2; i++) {
        struct end *end = i ? &client : &server;
        end->config = config;
        end->config.role = i ? LINK_CONNECT : LINK_LISTEN;
        end->config.receive_buffer = end->buffers[0];
        end->config.send_buffer = end->buffers[1];
    }
}

static void *open_end(void *data)
{
    struct end *end = data;

    end->result = link_open(&end->link, &end->config);
    if (end == &client && end->result == LINK_OK)
        end->result = link_send(&end->link, "hello", 5, PATIENT_MS);
    return NULL;
}

static void expect_message(struct end *end, const void *expected, size_t expected_size)
{
    const uint8_t *message = NULL;
    size_t size = 0;

    assert_int_equal(link_receive(&end->link, &message, &size, PATIENT_MS), LINK_OK);
    assert_int_equal(size, expected_size);
    assert_memory_equal(message, expected, size);
}

static enum link_result receive_at(struct end *end, int timeout_ms)
{
    return link_receive(&end->link, &(const uint8_t *){NULL}, &(size_t){0}, timeout_ms);
}

static void join(struct end *first, struct end *second)
{
    pthread_t thread;

    assert_int_equal(pthread_create(&thread, NULL, open_end, first), 0);
    poll(NULL, 0, SHORT_MS);
    open_end(second);
    pthread_join(thread, NULL);
    assert_int_equal(server.result, LINK_OK);
    assert_int_equal(client.result, LINK_OK);
    expect_message(&server, "hello", 5);
}

static void part(void)
{
    link_close(&client.link);
    link_close(&server.link);
}

/* The upper bound only distinguishes a wait that timed out from one that ignored its timeout. */
static void expect_short_wait(int64_t started)
{
    assert_in_range(clock_now() - started, SHORT_MS * MILLISECOND_NS, 10 * SECOND_NS);
}

CASE(start_order_does_not_matter)
{
    for (int i = 0; i < 4; i++) {
        prepare(both_transports[i / 2]);
        join(i % 2 ? &server : &client, i % 2 ? &client : &server);
        assert_int_equal(link_send(&server.link, "back", 4, PATIENT_MS), LINK_OK);
        expect_message(&client, "back", 4);

        int64_t started = clock_now();
        assert_int_equal(receive_at(&server, SHORT_MS), LINK_TIMEOUT);
        expect_short_wait(started);
        part();
    }
}

CASE(an_end_without_a_peer_gives_up_at_its_timeout)
{
    for (int i = 0; i < 4; i++) {
        struct end *end = i % 2 ? &server : &client;
        int64_t started = clock_now();

        prepare(both_transports[i / 2]);
        end->config.connect_timeout_ms = SHORT_MS;
        open_end(end);
        expect_short_wait(started);
        /* UDP can try to connect only by sending its first datagram. */
        assert_int_equal(end->result, end == &client && i / 2 ? LINK_PEER_GONE : LINK_TIMEOUT);
        part();
    }
}

CASE(a_handshake_that_hangs_ends_at_the_timeout)
{
    struct link listener, queued;

    prepare(&link_tcp);
    assert_int_equal(link_listen(&listener, &server.config), LINK_OK);
    assert_int_equal(listen(listener.fd, 0), 0);
    assert_int_equal(link_open(&queued, &client.config), LINK_OK);
    assert_int_equal(poll(&(struct pollfd){listener.fd, POLLIN, 0}, 1, PATIENT_MS), 1);

    int64_t started = clock_now();
    client.config.connect_timeout_ms = SHORT_MS;
    assert_int_equal(link_open(&client.link, &client.config), LINK_TIMEOUT);
    expect_short_wait(started);
    link_close(&queued);
    link_close(&listener);
}

CASE(timeouts_in_mid_frame_leave_the_stream_whole)
{
    static uint8_t large[LARGE];

    for (size_t i = 0; i < LARGE; i++)
        large[i] = (uint8_t)(i % 251);
    prepare(&link_tcp);
    client.config.sndbuf = server.config.rcvbuf = 64 << 10;
    join(&server, &client);

    int64_t started = clock_now();
    assert_int_equal(link_send(&client.link, large, LARGE, SHORT_MS), LINK_UNFINISHED);
    expect_short_wait(started);
    do
        assert_int_equal(receive_at(&server, 1), LINK_TIMEOUT);
    while (link_flush(&client.link, 1) == LINK_TIMEOUT);
    expect_message(&server, large, LARGE);
    assert_int_equal(link_send(&client.link, "next", 4, PATIENT_MS), LINK_OK);
    expect_message(&server, "next", 4);
    part();
}

CASE(a_peer_that_has_closed_is_gone_and_raises_no_signal)
{
    for (int i = 0; i < 2; i++) {
        prepare(both_transports[i]);
        join(&server, &client);
        link_close(&server.link);
        assert_int_equal(link_send(&client.link, "a", 1, PATIENT_MS), LINK_OK);
        assert_int_equal(receive_at(&client, PATIENT_MS), LINK_PEER_GONE);

        enum link_result result = LINK_OK;
        for (int tries = 0; result == LINK_OK && tries < 10000; tries++)
            result = link_send(&client.link, "a", 1, PATIENT_MS);
        assert_int_equal(result, LINK_PEER_GONE);
        part();
    }
}

CASE(an_abort_is_seen_as_a_reset)
{
    prepare(&link_tcp);
    join(&server, &client);
    assert_int_equal(link_abort(&client.link), LINK_OK);
    assert_int_equal(receive_at(&server, PATIENT_MS), LINK_PEER_GONE);
    assert_int_equal(server.link.error, ECONNRESET);
    part();
}

CASE(a_datagram_larger_than_the_buffer_is_too_large)
{
    static const uint8_t message[57];

    prepare(&link_udp);
    server.config.buffer_size = 64;
    join(&server, &client);
    assert_int_equal(link_send(&client.link, message, 57, PATIENT_MS), LINK_OK);
    assert_int_equal(link_send(&client.link, message, 56, PATIENT_MS), LINK_OK);
    assert_int_equal(receive_at(&server, PATIENT_MS), LINK_TOO_LARGE);
    expect_message(&server, message, 56);
    part();
}

static int kernel_size(const struct end *end, int option)
{
    int size = 0;

    assert_int_equal(getsockopt(end->link.fd, SOL_SOCKET, option, &size, &(socklen_t){sizeof size}), 0);
    return size;
}

CASE(buffer_sizes_are_applied_and_confirmed_without_the_doubling)
{
    for (int i = 0; i < 2; i++) {
        prepare(both_transports[i]);
        server.config.rcvbuf = client.config.sndbuf = 50000;
        server.config.sndbuf = client.config.rcvbuf = INT_MAX;
        join(&server, &client);
        assert_int_equal(kernel_size(&server, SO_RCVBUF), 100000);
        assert_int_equal(kernel_size(&client, SO_SNDBUF), 100000);
        assert_int_equal(server.link.rcvbuf, 50000);
        assert_int_equal(client.link.sndbuf, 50000);
        assert_in_range(server.link.sndbuf, 50000, INT_MAX - 1);
        assert_in_range(client.link.rcvbuf, 50000, INT_MAX - 1);
        part();
    }
}

CASE(a_refused_buffer_size_fails_the_open)
{
    for (int i = 0; i < 8; i++) {
        struct end *end = i & 1 ? &server : &client;

        prepare(both_transports[i / 4]);
        end->config.rcvbuf = end->config.sndbuf = 50000;
        refused_option = i & 2 ? SO_RCVBUF : SO_SNDBUF;
        open_end(end);
        refused_option = 0;
        assert_int_equal(end->result, LINK_FAILED);
        assert_string_equal(end->link.failed_call, i & 2 ? "SO_RCVBUF" : "SO_SNDBUF");
        assert_int_equal(end->link.error, ENOBUFS);
        assert_int_equal(end->link.fd, -1);
    }
}

CASE(a_wait_can_be_cancelled)
{
    int cancel = eventfd(1, 0);

    prepare(&link_tcp);
    server.config.cancel_fd = client.config.cancel_fd = &cancel;
    assert_int_equal(link_open(&server.link, &server.config), LINK_CANCELLED);
    assert_int_equal(link_open(&client.link, &client.config), LINK_CANCELLED);
    close(cancel);
}
