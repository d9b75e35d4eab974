/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tap rfc8166, and the tables that tshark's -z and Wireshark's menus make from it. */
#ifndef RDM1_DISSECTOR_STATISTICS_H
#define RDM1_DISSECTOR_STATISTICS_H

#include "compat.h"

#include <epan/tap.h>

#include "core/report/report.h"

void statistics_register(int proto);
/* Queues the tap once for a packet that has results. Each tap listener steps through the results itself. */
void statistics_tap(packet_info *pinfo);

/* The text after `name` and a comma in a -z option, or NULL. */
const char *statistics_argument(const char *option, const char *name);
/*
 * Registers a tap listener for a -z option. A filter that does not compile ends the program, as it does for
 * tshark's own taps.
 */
void statistics_listen(const char *tap_name, void *data, const char *filter, tap_packet_cb packet,
                       tap_draw_cb draw);

void response_times_register(int proto);
void report_register(void);
void diagnosis_window_register(void);

/* Returns the verdict and the diagnosis as whole lines, to be freed with g_free. */
char *report_diagnosis(const struct rdm1_report *report);

#endif
