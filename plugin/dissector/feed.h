/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Owns the capture's engine, and feeds it each packet once, on the first pass, from whichever entry point
 * sees the packet first.
 */
#ifndef RDM1_DISSECTOR_FEED_H
#define RDM1_DISSECTOR_FEED_H

#include "core/report/report.h"
#include "hooks/locate.h"

enum feed_mode {
    FEED_SHOW,
    FEED_SHOW_AND_REPORT,
    FEED_REPORT_ONLY, /* no results are kept for trees or columns */
    FEED_RELAY,       /* the packets go to rdm1check's engine instead */
};

/*
 * `claim` decides whether the plugin may take a flow that turns out to be RDM1. Its `handed` says that TCP or
 * UDP passed the packet to the plugin.
 */
void feed_register(bool (*claim)(packet_info *pinfo, const struct rdm1_packet *packet, bool handed));
/* Call this before the first packet. If several modes are set, the last in the enum wins. */
void feed_set_mode(enum feed_mode chosen);
enum feed_mode feed_mode(void);

/* Feeds a packet. `handed` is NULL unless TCP or UDP passed the packet to this plugin. */
void feed(packet_info *pinfo, const struct handed *handed);
/* Ends the first pass, if that has not happened yet. */
void feed_finish(void);
/* The report on the packets so far. NULL if no capture is open, or if the mode makes no report. */
const struct rdm1_report *feed_report(void);

#endif
