/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The time is an argument of the pipe clock, so these cases simulate a pipe's writer without waiting. */
#include "unit/support/files.h"

#include <errno.h>

#include "check/follow/pipe_clock.h"
#include "file/reader.h"

#define START (1700000000 * RDM1_SECOND)
#define MS RDM1_MILLISECOND

enum {
    SYN = 2,
    ACK = 16,
};

static struct fixture {
    struct bytes unread;
    struct source *reader;
    struct rdm1_options options;
    struct rdm1_policy policy;
    struct rdm1_coverage coverage;
    struct lines *lines;
    struct pipe_clock *clock;
    int64_t now;
    uint32_t next[2], packets; /* `next` is each side's sequence number */
} f;

static ssize_t read_pipe(void *context G_GNUC_UNUSED, void *bytes, size_t size)
{
    const uint32_t count = (uint32_t)MIN(size, f.unread.size);

    errno = EAGAIN;
    if (count == 0)
        return -1;
    memcpy(bytes, f.unread.data, count);
    f.unread = (struct bytes){f.unread.data + count, f.unread.size - count};
    return count;
}

static void deliver(struct bytes bytes)
{
    GError *error = NULL;

    f.unread = bytes;
    for (enum source_item item = SOURCE_PACKET; item != SOURCE_IDLE;) {
        item = source_next(f.reader, &error);
        assert_null(error);
        pipe_clock_take(f.clock, f.reader, item, f.now);
    }
}

static void pass(int64_t ns)
{
    for (const int64_t end = f.now + ns; f.now < end;) {
        f.now += 100 * MS;
        deliver(NO_BYTES);
    }
}

static void release(void *unused G_GNUC_UNUSED)
{
    lines_close(f.lines);
    pipe_clock_free(f.clock);
    source_close(f.reader);
}

/* Delivers the header of a pcap file of raw IP, and lets 100 ms pass. */
static void begin(void)
{
    f = (struct fixture){.options = rdm1_default_options(), .policy = RDM1_DEFAULT_POLICY, .now = START};
    f.reader = reader_new(&(struct file_stream){"the pipe", read_pipe, NULL}, NULL);
    f.lines = lines_new(&f.policy, false);
    lines_set_clock(f.lines, &f.coverage);
    f.clock = pipe_clock_new(&f.options, &f.policy, f.lines);
    scratch_keep(&f, release);
    deliver(patched(pcap_header(), 20, WORDS(101)));
    pass(100 * MS);
}

static struct bytes tcp_record(int64_t ns, uint32_t side, uint32_t flags, struct bytes data)
{
    const struct bytes packet =
        JOIN(WORDS(0x45000028 + data.size, ++f.packets << 16, 0x40060000, 0xc0000201 + side,
                   0xc0000202 - side, side ? 2049 << 16 | 700 : 700 << 16 | 2049, f.next[side], f.next[!side],
                   0x5000ffff | flags << 16, 0),
             data);

    f.next[side] += data.size + (flags & SYN ? 1 : 0);
    return pcap_record((uint32_t)(ns / RDM1_SECOND), (uint32_t)(ns % RDM1_SECOND / 1000), packet.size,
                       packet);
}

/* Returns a TCP handshake and a NULL call with `padding` bytes of arguments, all stamped `ns`. */
static struct bytes call_at(int64_t ns, uint32_t padding)
{
    const struct bytes syn = tcp_record(ns, 0, SYN, NO_BYTES),
                       answer = tcp_record(ns, 1, SYN | ACK, NO_BYTES);

    return JOIN(syn, answer,
                tcp_record(ns, 0, ACK,
                           JOIN(WORDS(0x52444d31, 68 + padding, 7, 1, 8, 0, 0, 0, 0, 7, 0, 2, 100003, 3, 0, 0,
                                      0, 0, 0),
                                zeros(padding))));
}

static bool suspects_after(int64_t ns)
{
    pass(ns);
    return pipe_clock_suspicion(f.clock) != NULL;
}

CASE(a_live_writer_that_flushes_shows_a_hang_within_two_seconds_of_its_deadline)
{
    begin();
    pass(RDM1_SECOND);
    deliver(call_at(f.now - RDM1_SECOND, 0));
    assert_false(suspects_after(10400 * MS));
    assert_true(suspects_after(300 * MS));
    assert_int_equal(pipe_clock_suspicion(f.clock)->rule, RULE_HUNG_CALL);
}

CASE(a_replay_is_not_live_however_old_or_fresh_its_file)
{
    static const int64_t stamps[] = {START - 3600 * RDM1_SECOND, START - MS, START + 5 * RDM1_SECOND};

    for (size_t i = 0; i < G_N_ELEMENTS(stamps); i++) {
        const guint mark = scratch_mark();

        begin();
        deliver(call_at(stamps[i], 0));
        assert_false(suspects_after(60 * RDM1_SECOND));
        scratch_release(mark);
    }
}

CASE(a_writer_that_has_only_sent_full_buffers_may_hold_the_reply)
{
    begin();
    deliver(call_at(f.now, 4096));
    assert_false(suspects_after(60 * RDM1_SECOND));
}

CASE(a_writer_that_stops_inside_a_block_holds_a_packet)
{
    begin();
    deliver(call_at(f.now, 0));
    deliver(first(tcp_record(f.now, 1, ACK, NO_BYTES), 20));
    assert_false(suspects_after(60 * RDM1_SECOND));
}

CASE(a_writer_that_was_late_once_is_not_believed_again)
{
    begin();
    pass(5 * RDM1_SECOND);
    deliver(call_at(f.now - 2 * RDM1_SECOND, 0));
    assert_false(suspects_after(60 * RDM1_SECOND));
}

CASE(a_packet_from_inside_the_silence_ends_the_suspicion)
{
    begin();
    deliver(call_at(f.now, 0));
    assert_true(suspects_after(20 * RDM1_SECOND));
    deliver(tcp_record(START + RDM1_SECOND, 1, ACK, NO_BYTES));
    assert_false(suspects_after(60 * RDM1_SECOND) || pipe_clock_runs(f.clock));
}

CASE(a_later_packet_leaves_the_hang_to_the_verdict)
{
    begin();
    deliver(call_at(f.now, 0));
    assert_true(suspects_after(20 * RDM1_SECOND));
    deliver(tcp_record(f.now, 1, ACK, NO_BYTES));
    assert_true(!suspects_after(RDM1_SECOND) && pipe_clock_runs(f.clock));
}

CASE(a_pipeline_that_was_stopped_gets_time_to_catch_up)
{
    begin();
    deliver(call_at(f.now, 0));
    f.now += 60 * RDM1_SECOND;
    assert_false(suspects_after(1400 * MS));
    assert_true(suspects_after(300 * MS));
}
