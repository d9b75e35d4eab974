/* SPDX-License-Identifier: GPL-2.0-or-later */
/* -z rfc8166,report: the engine's report as one line of JSON. -z rfc8166,relay is rdm1check's alone. */
#include "statistics.h"

#include <epan/stat_tap_ui.h>
#include <epan/tap.h>

#include "core/relay.h"
#include "core/report/members.h"
#include "feed.h"

static void draw(void *unused _U_)
{
    const struct rdm1_report *report = feed_finish();

    if (!report)
        return;

    rdm1_json *json = rdm1_json_document();
    rdm1_report_members(json, report);
    rdm1_json_write(stdout, json, false);
}

/* The engine gathers the report; a listener only makes tshark dissect, and says when it is done. */
static void add_listener(void)
{
    /* It fails only for an unknown tap or a bad filter. Listeners are told apart by their data. */
    if (register_tap_listener("rfc8166", g_new(char, 1), NULL, TL_REQUIRES_NOTHING, NULL, NULL, draw, g_free))
        g_error("the tap rfc8166 is missing");
}

static compat_tap_init_result start_report(const char *argument, void *unused _U_)
{
    feed_set_mode(g_str_has_suffix(argument, ",only") ? FEED_REPORT_ONLY : FEED_SHOW_AND_REPORT);
    add_listener();
    COMPAT_TAP_INIT_DONE;
}

static compat_tap_init_result start_relay(const char *argument _U_, void *unused _U_)
{
    feed_set_mode(FEED_RELAY);
    fputs(RDM1_RELAY_GREETING, stdout);
    add_listener();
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
