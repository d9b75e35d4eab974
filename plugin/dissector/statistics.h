/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tap rfc8166, and the tables that tshark's -z and Wireshark's menus make from it. */
#ifndef RDM1_DISSECTOR_STATISTICS_H
#define RDM1_DISSECTOR_STATISTICS_H

#include "compat.h"

#include <epan/tap.h>

#include "core/report/report.h"

void statistics_register(int proto);
/* Once for a packet that has results: each listener steps through them itself. */
void statistics_tap(packet_info *pinfo);

/* What follows NAME and a comma in a -z option, or NULL. */
const char *statistics_argument(const char *option, const char *name);
/* For a -z option. A filter that does not compile ends the program, as it does for tshark's own. */
void statistics_listen(const char *tap_name, void *data, const char *filter, tap_packet_cb packet,
                       tap_draw_cb draw);

void response_times_register(int proto);
void report_register(void);
void diagnosis_window_register(void);

/* The verdict and the diagnosis, as whole lines. Free it with g_free. */
char *report_diagnosis(const struct rdm1_report *report);

#endif
