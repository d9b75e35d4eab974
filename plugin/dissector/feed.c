/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "feed.h"

#include "interfaces.h"
#include "listener.h"
#include "preferences.h"
#include "relay/relay.h"

static enum feed_mode mode;
static bool (*claim_flow)(packet_info *pinfo, const struct rdm1_packet *packet, bool handed);

/* The state of the open capture, allocated in the file's scope. */
static struct capture {
    struct listening listening; /* first, since it is the context of every callback */
    struct rdm1_report *report;
    struct rdm1_engine *engine;
    struct rdm1_relay relay;
    int64_t ns;
    /*
     * The latest packet's number and file offset. After a read filter drops a packet, the next has the same
     * number but another offset.
     */
    uint32_t frame;
    int64_t file_offset;
    wtap *file;
    bool finished;
} * capture;

/*
 * Identifies the last packet of the previous dissection. Wireshark signals the end of a file's first reading,
 * but not the end of a redissection.
 */
static struct ending {
    int64_t file_size, file_offset, ns;
    uint32_t frame, statistics;
} last_ending;

static bool on_claim(void *context, const struct rdm1_packet *packet)
{
    const struct listening *listening = context;

    return claim_flow(listening->pinfo, packet, listening->handed);
}

/*
 * The engine starts at the first packet, not when the file is opened, because tshark starts its taps in
 * between.
 */
static void start_engine(struct capture *c)
{
    struct rdm1_options options = preferences_options();
    struct rdm1_observer observer = {.context = &c->listening};
    struct rdm1_listener listeners[2] = {{.context = &c->listening}};

    if (mode != FEED_REPORT_ONLY)
        listener_connect(&observer, &listeners[0]);
    observer.claim = on_claim;
    if (mode != FEED_SHOW) {
        c->report = rdm1_report_new(&RDM1_DEFAULT_POLICY);
        listeners[1] = rdm1_report_listener(c->report);
    }
    c->engine = rdm1_engine_new(&options, &observer, listeners, c->report ? 2 : 1);
}

static void open_capture(void)
{
    capture = wmem_new0(wmem_file_scope(), struct capture);
    capture->relay.file = stdout;
    results_init();
}

static void close_capture(void)
{
    if (capture && capture->engine) {
        rdm1_engine_free(capture->engine);
        g_clear_pointer(&capture->report, rdm1_report_free);
    }
    results_cleanup();
    capture = NULL;
}

static void pass_on_statistics(const struct rdm1_statistics *statistics)
{
    if (mode == FEED_RELAY)
        rdm1_relay_write_statistics(&capture->relay, statistics);
    else
        rdm1_engine_statistics(capture->engine, statistics);
}

static struct ending current_ending(void)
{
    int error = 0;

    return (struct ending){capture->file ? wtap_file_size(capture->file, &error) : 0, capture->file_offset,
                           capture->ns, capture->frame, interfaces_statistics_count()};
}

static bool ends_redissection(void)
{
    if (capture->frame != last_ending.frame)
        return false;

    struct ending ending = current_ending();
    return memcmp(&ending, &last_ending, sizeof ending) == 0;
}

void feed(packet_info *pinfo, const struct handed *handed)
{
    struct located located;
    struct rdm1_statistics statistics;

    if (PINFO_FD_VISITED(pinfo) ||
        (capture->frame == pinfo->num && capture->file_offset == pinfo->fd->file_off))
        return;
    capture->frame = pinfo->num;
    capture->file_offset = pinfo->fd->file_off;
    locate(pinfo, handed, &located);
    capture->ns = located.captured.ns =
        pinfo->presence_flags & PINFO_HAS_TS ? located.captured.ns : capture->ns;
    capture->file = compat_file(pinfo);
    if (!capture->engine && mode != FEED_RELAY)
        start_engine(capture);
    capture->listening = (struct listening){pinfo, &located, handed != NULL, capture->listening.waiting};
    results_begin(pinfo->num, compat_is_single_pass(pinfo));
    while (interface_next_statistics(pinfo, capture->ns, &statistics))
        pass_on_statistics(&statistics);
    if (mode == FEED_RELAY)
        rdm1_relay_write(&capture->relay, &located.captured);
    else if (rdm1_engine_feed(capture->engine, &located.captured) == RDM1_FED_RDM1 &&
             mode != FEED_REPORT_ONLY)
        results_of(pinfo->num)->is_rdm1 = true;
    capture->listening.pinfo = NULL;
    if (ends_redissection())
        feed_finish();
}

void feed_finish(void)
{
    if (!capture || capture->finished)
        return;
    capture->finished = true;
    if (!capture->engine && mode != FEED_RELAY)
        start_engine(capture);
    for (struct rdm1_statistics statistics; interfaces_last_statistics(&statistics);)
        pass_on_statistics(&statistics);
    if (mode == FEED_RELAY) {
        rdm1_relay_write_end(&capture->relay);
        return;
    }
    rdm1_engine_finish(capture->engine);
    listener_finish(&capture->listening);
    kept_release_shown(false);
}

const struct rdm1_report *feed_report(void)
{
    if (capture && capture->report && !capture->finished)
        rdm1_report_refresh(capture->report, rdm1_engine_coverage(capture->engine));
    return capture ? capture->report : NULL;
}

static void end_first_pass(void)
{
    if (capture)
        last_ending = current_ending();
    feed_finish();
}

void feed_set_mode(enum feed_mode chosen)
{
    mode = MAX(mode, chosen);
}

enum feed_mode feed_mode(void)
{
    return mode;
}

void feed_register(bool (*claim)(packet_info *pinfo, const struct rdm1_packet *packet, bool handed))
{
    claim_flow = claim;
    register_init_routine(open_capture);
    register_cleanup_routine(close_capture);
    register_postseq_cleanup_routine(end_first_pass);
}
