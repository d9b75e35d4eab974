/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The menu entry that opens the diagnosis in a text window. */
#include "statistics.h"

#include <epan/plugin_if.h>

#include "core/report/diagnosis.h"
#include "feed.h"
#include "tables.h"

static const struct rdm1_report *fill(funnel_text_window_t *window)
{
    const struct rdm1_report *report = feed_report();
    g_autofree char *text = report ? report_diagnosis(report) : NULL;

    funnel_get_funnel_ops()->set_text(window, text ? text : "No capture is open.");
    return report;
}

/*
 * Refreshes the window first, since another file may have been opened, or a live capture may have more
 * packets.
 */
static compat_button_result go_to_cause(funnel_text_window_t *window, void *unused _U_)
{
    const struct rdm1_report *report = fill(window);
    struct rdm1_diagnosis diagnosis = report ? rdm1_diagnose(report) : (struct rdm1_diagnosis){0};

    if (diagnosis.cause)
        plugin_if_goto_frame(diagnosis.cause->frame);
    rdm1_diagnosis_clear(&diagnosis);
    return true;
}

static compat_button_result refresh(funnel_text_window_t *window, void *unused _U_)
{
    fill(window);
    return true;
}

static void open_window(void *unused _U_)
{
    static funnel_bt_t cause_button = {.func = go_to_cause}, refresh_button = {.func = refresh};
    const funnel_ops_t *ops = funnel_get_funnel_ops();
    funnel_text_window_t *window = ops->new_text_window(ops->ops_id, "RPC-over-RDMA diagnosis");

    fill(window);
    ops->add_button(window, &cause_button, "Go to the cause");
    ops->add_button(window, &refresh_button, "Refresh");
}

void diagnosis_window_register(void)
{
    if (!compat_has_windows())
        return;
    feed_set_mode(FEED_SHOW_AND_REPORT);
    funnel_register_menu(STATISTICS_SUBMENU "Diagnosis", STATISTICS_MENU, open_window, NULL, NULL, false);
}
