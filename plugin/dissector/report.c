/* SPDX-License-Identifier: GPL-2.0-or-later */
/* -z rfc8166,report: the engine's report as one line of JSON. -z rfc8166,relay is rdm1check's alone. */
#include "statistics.h"

#include <epan/stat_tap_ui.h>
#include <epan/tap.h>

#include "check/tshark/relay.h"
#include "core/report/members.h"
#include "feed.h"
#include "preferences.h"
#include "results.h"

/* One -z option's report. With a filter it has an engine of its own, which gets the packets that pass. */
struct printed_report {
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
    if (results && results->framed)
        located.captured.hint = RDM1_HINT_RDM1;
    rdm1_engine_feed(printed->engine, &located.captured);
    return TAP_PACKET_REDRAW;
}

static void draw(void *data)
{
    const struct printed_report *printed = data;
    const struct rdm1_report *report = printed->engine ? printed->report : feed_finish();

    if (printed->engine)
        rdm1_engine_finish(printed->engine);
    if (!report)
        return;

    rdm1_json *json = rdm1_json_document();
    rdm1_report_members(json, report);
    rdm1_json_write(stdout, json, false);
}

static compat_tap_init_result start_report(const char *option, void *unused _U_)
{
    const char *filter = statistics_argument(option, "rfc8166,report");
    struct printed_report *printed = wmem_new0(wmem_epan_scope(), struct printed_report);

    if (filter && !g_str_equal(filter, "only")) {
        struct rdm1_options options = preferences_options();
        printed->report = rdm1_report_new(&RDM1_DEFAULT_POLICY);

        struct rdm1_listener listener = rdm1_report_listener(printed->report);
        printed->engine = rdm1_engine_new(&options, NULL, &listener, 1);
        statistics_listen("frame", printed, filter, feed_filtered, draw);
    } else {
        /* The capture's own engine gathers the report. The tap only makes tshark dissect, and says when it is
         * done. */
        feed_set_mode(filter ? FEED_REPORT_ONLY : FEED_SHOW_AND_REPORT);
        statistics_listen("rfc8166", printed, NULL, NULL, draw);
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
    static stat_tap_ui commands[] = {
        {.group = REGISTER_STAT_GROUP_GENERIC, .cli_string = "rfc8166,report", .tap_init_cb = start_report},
        {.group = REGISTER_STAT_GROUP_GENERIC, .cli_string = "rfc8166,relay", .tap_init_cb = start_relay},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        register_stat_tap_ui(&commands[i], NULL);
}
