/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Validation, framing and dispatch, over a fake transport that moves exactly the bytes that a test allows. */
#include <stdio.h>
#include <string.h>

#include "link/endpoint/socket/link.h"
#include "unit/support/unit.h"

static struct fake {
    const char *incoming[4]; /* one string for each read; after the last, reads return `then` */
    size_t sizes[4], next, queued;
    enum link_result then, opening;
    uint8_t sent[256];
    size_t sent_size, may_send;
    int calls, closes;
} fake;

static enum link_result fake_open(struct link *link, int64_t deadline)
{
    (void)deadline;
    assert_ptr_equal(link->config.context, &fake);
    fake.calls++;
    return fake.opening;
}

static enum link_result fake_send(struct link *link, const struct iovec parts[2], size_t *sent,
                                  int64_t deadline)
{
    (void)link, (void)deadline;
    fake.calls++;
    *sent = 0;
    for (int i = 0; i < 2; i++)
        for (size_t at = 0; at < parts[i].iov_len && fake.may_send > 0; at++, fake.may_send--, ++*sent)
            fake.sent[fake.sent_size++] = ((const uint8_t *)parts[i].iov_base)[at];
    return *sent > 0 ? LINK_OK : LINK_TIMEOUT;
}

static enum link_result fake_receive(struct link *link, uint8_t *buffer, size_t room, size_t *size,
                                     int64_t deadline)
{
    (void)link, (void)deadline;
    fake.calls++;
    if (fake.next == fake.queued)
        return fake.then;
    *size = fake.sizes[fake.next];
    assert_true(*size <= room);
    memcpy(buffer, fake.incoming[fake.next++], *size);
    return LINK_OK;
}

static void fake_close(struct link *link)
{
    (void)link;
    fake.closes++;
}

static const struct link_ops stream = {
    .open = fake_open, .send = fake_send, .receive = fake_receive, .close = fake_close};
static const struct link_ops datagrams = {
    .max_datagram = 20, .open = fake_open, .send = fake_send, .receive = fake_receive, .close = fake_close};

static struct link under_test;
static uint8_t buffers[2][40];

#define ABC "RDM1\0\0\0\3abc"
#define WXYZ "RDM1\0\0\0\4wxyz"
#define ARRIVE(literal) arrive(literal, sizeof(literal) - 1)

static void arrive(const char *bytes, size_t size)
{
    if (fake.next == fake.queued)
        fake.next = fake.queued = 0;
    fake.incoming[fake.queued] = bytes;
    fake.sizes[fake.queued++] = size;
}

static struct link_config good_config(const struct link_ops *ops)
{
    fake = (struct fake){.then = LINK_TIMEOUT, .may_send = sizeof fake.sent};
    return (struct link_config){.ops = ops,
                                .context = &fake,
                                .role = LINK_CONNECT,
                                .address.v4.sin_family = AF_INET,
                                .receive_buffer = buffers[0],
                                .send_buffer = buffers[1],
                                .buffer_size = sizeof buffers[0]};
}

static void open_over(const struct link_ops *ops)
{
    struct link_config config = good_config(ops);

    assert_int_equal(link_open(&under_test, &config), LINK_OK);
}

static void expect_result(enum link_result expected)
{
    const uint8_t *message = NULL;
    size_t size = 0;

    assert_int_equal(link_receive(&under_test, &message, &size, 60000), expected);
}

static void expect_message(const char *text)
{
    const uint8_t *message = NULL;
    size_t size = 0;

    assert_int_equal(link_receive(&under_test, &message, &size, 60000), LINK_OK);
    assert_int_equal(size, strlen(text));
    assert_memory_equal(message, text, size);
}

CASE(a_wrong_config_never_reaches_the_transport)
{
    struct link_ops incomplete = {.open = fake_open};
    struct link_config good = good_config(&stream), bad[12];

    for (size_t i = 0; i < 12; i++)
        bad[i] = good;
    bad[0].ops = NULL;
    bad[1].ops = &incomplete;
    bad[2].role = LINK_CONNECT + 1;
    bad[3].address.any.sa_family = AF_UNIX;
    bad[4].connect_timeout_ms = -1;
    bad[5].rcvbuf = -1;
    bad[6].sndbuf = -1;
    bad[7].receive_buffer = NULL;
    bad[8].send_buffer = NULL;
    bad[9].send_buffer = good.receive_buffer;
    bad[10].buffer_size = 7;
    bad[11].listener = &under_test;
    for (size_t i = 0; i < 12; i++)
        assert_int_equal(link_open(&under_test, &bad[i]), LINK_INVALID);
    assert_int_equal(link_open(NULL, &good), LINK_INVALID);
    assert_int_equal(link_open(&under_test, NULL), LINK_INVALID);
    assert_int_equal(link_listen(&under_test, &good), LINK_INVALID);
    assert_int_equal(fake.calls, 0);
}

CASE(wrong_arguments_never_reach_the_transport)
{
    const uint8_t *message = NULL;
    size_t size = 0;

    open_over(&stream);
    fake.calls = 0;
    assert_int_equal(link_send(NULL, "a", 1, 0), LINK_INVALID);
    assert_int_equal(link_send(&under_test, NULL, 1, 0), LINK_INVALID);
    assert_int_equal(link_send(&under_test, "a", 1, -1), LINK_INVALID);
    assert_int_equal(link_receive(&under_test, NULL, &size, 0), LINK_INVALID);
    assert_int_equal(link_receive(&under_test, &message, NULL, 0), LINK_INVALID);
    assert_int_equal(link_receive(&under_test, &message, &size, -1), LINK_INVALID);
    assert_int_equal(link_close(&under_test), LINK_OK);
    assert_int_equal(link_send(&under_test, "a", 1, 0), LINK_INVALID);
    expect_result(LINK_INVALID);
    assert_int_equal(link_close(&under_test), LINK_INVALID);
    assert_int_equal(fake.calls, 0);
    assert_int_equal(fake.closes, 1);
}

CASE(a_failed_open_hands_out_no_link)
{
    struct link_config config = good_config(&stream);

    fake.opening = LINK_TIMEOUT;
    assert_int_equal(link_open(&under_test, &config), LINK_TIMEOUT);
    expect_result(LINK_INVALID);
    assert_int_equal(link_close(&under_test), LINK_INVALID);
    assert_int_equal(fake.closes, 0);
}

CASE(a_receive_that_expires_at_any_byte_loses_nothing)
{
    static const char both[] = ABC WXYZ;

    for (size_t cut = 1; cut < sizeof both - 1; cut++) {
        bool first_whole = cut >= sizeof ABC - 1;
        open_over(&stream);
        arrive(both, cut);
        if (first_whole)
            expect_message("abc");
        expect_result(LINK_TIMEOUT);
        arrive(both + cut, sizeof both - 1 - cut);
        if (!first_whole)
            expect_message("abc");
        expect_message("wxyz");
    }
}

CASE(a_send_that_expires_at_any_byte_is_finished_before_the_next)
{
    for (size_t cut = 1; cut < sizeof ABC - 1; cut++) {
        char message[] = "abc";
        open_over(&stream);
        fake.may_send = cut;
        assert_int_equal(link_send(&under_test, message, 3, 60000), LINK_UNFINISHED);
        memset(message, 0, sizeof message);
        assert_int_equal(link_send(&under_test, "refused", 7, 60000), LINK_TIMEOUT);
        assert_int_equal(link_finish(&under_test), LINK_INVALID);
        fake.may_send = 100;
        assert_int_equal(link_send(&under_test, "wxyz", 4, 60000), LINK_OK);
        assert_int_equal(fake.sent_size, sizeof(ABC WXYZ) - 1);
        assert_memory_equal(fake.sent, ABC WXYZ, fake.sent_size);
    }
}

CASE(a_send_that_expires_before_its_first_byte_takes_nothing)
{
    open_over(&stream);
    fake.may_send = 0;
    assert_int_equal(link_send(&under_test, "abc", 3, 0), LINK_TIMEOUT);
    fake.may_send = 100;
    assert_int_equal(link_flush(&under_test, 0), LINK_OK);
    assert_int_equal(fake.sent_size, 0);
}

CASE(each_failure_of_a_stream_has_its_own_result)
{
    open_over(&stream);
    expect_result(LINK_TIMEOUT);
    ARRIVE("RDM1\0");
    fake.then = LINK_PEER_GONE;
    expect_result(LINK_PEER_GONE);
    assert_int_equal(link_unread(&under_test), 5);

    open_over(&stream);
    ARRIVE("RDX" ABC);
    expect_result(LINK_BAD_FRAME);
    expect_result(LINK_BAD_FRAME);

    open_over(&stream);
    ARRIVE("RDM1\0\0\0\41");
    expect_result(LINK_TOO_LARGE);
    expect_result(LINK_TOO_LARGE);
}

CASE(a_message_may_be_empty_or_fill_the_buffer)
{
    static const char text[] = "0123456789abcdef0123456789abcdef!";

    open_over(&stream);
    ARRIVE("RDM1\0\0\0\0RDM1\0\0\0\40");
    arrive(text + 1, 32);
    expect_message("");
    expect_message(text + 1);
    assert_int_equal(link_send(&under_test, text, 33, 0), LINK_TOO_LARGE);
    assert_int_equal(link_send(&under_test, text, 32, 0), LINK_OK);
    assert_int_equal(link_send(&under_test, NULL, 0, 0), LINK_OK);
    assert_int_equal(fake.sent_size, 48);
}

CASE(a_bad_datagram_costs_only_itself)
{
    open_over(&datagrams);
    ARRIVE("junk");
    ARRIVE("RDM1\0\0\0\4wx");
    ARRIVE("RDM1\0\1\0\0");
    ARRIVE("");
    expect_result(LINK_BAD_FRAME);
    expect_result(LINK_BAD_FRAME);
    expect_result(LINK_TOO_LARGE);
    expect_result(LINK_BAD_FRAME);
    ARRIVE(ABC WXYZ);
    expect_message("abc");
    expect_message("wxyz");
    assert_int_equal(link_send(&under_test, "0123456789abc", 13, 0), LINK_TOO_LARGE);
}

CASE(repeats_and_disorder_reach_the_caller)
{
    open_over(&datagrams);
    ARRIVE(WXYZ);
    ARRIVE(ABC);
    ARRIVE(ABC);
    expect_message("wxyz");
    expect_message("abc");
    expect_message("abc");
}

static char tapped[64];

/* Logs the size of each received piece, and ">" for each sent piece. */
static void note_tap(void *context, enum link_event event, const struct iovec parts[2], int64_t when)
{
    size_t at = strlen(tapped);

    (void)context, (void)when;
    if (event == LINK_RECEIVED)
        snprintf(tapped + at, sizeof tapped - at, "%zu ", parts[0].iov_len);
    else
        snprintf(tapped + at, sizeof tapped - at, "%s", event == LINK_SENT ? "> " : "end");
}

static void expect_tapped(bool by_frame, const char *expected)
{
    open_over(&stream);
    tapped[0] = '\0';
    under_test.tap = note_tap;
    under_test.tap_by_frame = by_frame;
    ARRIVE(ABC WXYZ "RDM");
    ARRIVE("1\0\0\0\3abc" WXYZ);
    expect_message("abc");
    assert_int_equal(link_send(&under_test, "x", 1, 0), LINK_OK);
    expect_message("wxyz");
    expect_message("abc");
    assert_int_equal(link_close(&under_test), LINK_OK);
    assert_string_equal(tapped, expected);
}

CASE(the_tap_sees_every_byte_once_by_read_or_by_frame)
{
    expect_tapped(false, "26 > 20 end");
    expect_tapped(true, "11 > 12 3 8 12 end");
}
