/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * tshark's -z rfc8166,report prints the report as one line of JSON, and -z rfc8166,diagnosis prints its
 * opening as text. -z rfc8166,relay is only for rdm1check.
 */
#include "statistics.h"

#include <epan/stat_tap_ui.h>
#include <epan/tap.h>

#include "core/report/members.h"
#include "core/report/text.h"
#include "core/report/verdict.h"
#include "feed.h"
#include "preferences.h"
#include "relay/relay.h"
#include "results.h"

struct format {
    const char *option;
    void (*print)(const struct rdm1_report *report);
};

/* The report of one -z option. With a filter it has its own engine, which gets only the packets that pass. */
struct printed_report {
    const struct format *format;
    struct rdm1_report *report;
    struct rdm1_engine *engine;
};

static tap_packet_status feed_filtered(void *data, packet_info *pinfo, epan_dissect_t *edt _U_,
                                       const void *unused _U_, tap_flags_t flags _U_)
{
    const struct printed_report *printed = data;
    const struct packet_results *results = results_find(pinfo->num);
    struct located located;

    locate(pinfo, NULL, &located);
    if (results && results->is_rdm1)
        located.captured.hint = RDM1_HINT_RDM1;
    rdm1_engine_feed(printed->engine, &located.captured);
    return TAP_PACKET_REDRAW;
}

static tap_packet_status ask_for_draw(void *data _U_, packet_info *pinfo _U_, epan_dissect_t *edt _U_,
                                      const void *unused _U_, tap_flags_t flags _U_)
{
    return TAP_PACKET_REDRAW;
}

char *report_diagnosis(const struct rdm1_report *report)
{
    g_autofree char *no_verdict_reason = NULL;
    enum rdm1_verdict verdict =
        rdm1_report_verdict(report, &(struct rdm1_verdict_inputs){0}, &no_verdict_reason);
    g_autofree char *summary = rdm1_text_summary(report, no_verdict_reason);
    GString *text = g_string_new(NULL);

    rdm1_append_line(text, "%s: %s", rdm1_verdict_word(verdict), summary);
    rdm1_text_diagnosis(text, report);
    return g_string_free(text, FALSE);
}

static void print_diagnosis(const struct rdm1_report *report)
{
    g_autofree char *text = report_diagnosis(report);

    fputs(text, stdout);
}

static void print_json(const struct rdm1_report *report)
{
    rdm1_json *json = rdm1_json_document();

    rdm1_report_members(json, report);
    rdm1_json_write(stdout, json, false);
}

static void draw(void *data)
{
    const struct printed_report *printed = data;

    /* Wireshark draws a tap repeatedly while it reads; tshark draws it once, at the end. */
    if (printed->engine && compat_has_windows())
        rdm1_report_refresh(printed->report, rdm1_engine_coverage(printed->engine));
    else if (printed->engine)
        rdm1_engine_finish(printed->engine);
    else if (!compat_has_windows())
        feed_finish();

    const struct rdm1_report *report = printed->engine ? printed->report : feed_report();
    if (report)
        printed->format->print(report);
}

static compat_tap_init_result start_report(const char *option, void *format)
{
    struct printed_report *printed = wmem_new0(wmem_epan_scope(), struct printed_report);

    printed->format = format;

    const char *filter = statistics_argument(option, printed->format->option);
    if (filter && !g_str_equal(filter, "only")) {
        struct rdm1_options options = preferences_options();
        printed->report = rdm1_report_new(&RDM1_DEFAULT_POLICY);

        struct rdm1_listener listener = rdm1_report_listener(printed->report);
        printed->engine = rdm1_engine_new(&options, NULL, &listener, 1);
        statistics_listen("frame", printed, filter, feed_filtered, draw);
    } else {
        /*
         * The capture's own engine gathers the report. The tap only makes tshark dissect, and signals the
         * end.
         */
        feed_set_mode(filter ? FEED_REPORT_ONLY : FEED_SHOW_AND_REPORT);
        statistics_listen("rfc8166", printed, NULL, ask_for_draw, draw);
    }
    COMPAT_TAP_INIT_DONE;
}

static compat_tap_init_result start_relay(const char *option _U_, void *unused _U_)
{
    feed_set_mode(FEED_RELAY);
    fputs(RDM1_RELAY_GREETING, stdout);
    statistics_listen("rfc8166", wmem_new0(wmem_epan_scope(), struct printed_report), NULL, NULL, draw);
    COMPAT_TAP_INIT_DONE;
}

void report_register(void)
{
    static struct format formats[] = {{"rfc8166,report", print_json}, {"rfc8166,diagnosis", print_diagnosis}};
    stat_tap_ui command = {
        .group = REGISTER_STAT_GROUP_GENERIC, .cli_string = "rfc8166,relay", .tap_init_cb = start_relay};

    register_stat_tap_ui(&command, NULL);
    command.tap_init_cb = start_report;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        command.cli_string = formats[i].option;
        register_stat_tap_ui(&command, &formats[i]);
    }
}
