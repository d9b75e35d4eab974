/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The capture's engine. It gets each packet once, on the first pass, from whoever comes to it first. */
#ifndef RDM1_DISSECTOR_FEED_H
#define RDM1_DISSECTOR_FEED_H

#include "core/report/report.h"
#include "hooks/locate.h"

enum feed_mode {
    FEED_SHOW,
    FEED_SHOW_AND_REPORT,
    FEED_REPORT_ONLY, /* nothing is kept for trees or columns */
    FEED_RELAY,       /* the packets go to rdm1check's engine instead */
};

/* `claim` is asked whether a flow that turns out to be RDM1 may be taken; `handed` as for `feed`. */
void feed_register(bool (*claim)(packet_info *pinfo, const struct rdm1_packet *packet, bool handed));
/* Before the first packet. Of several, the last in the enum counts. */
void feed_set_mode(enum feed_mode chosen);
enum feed_mode feed_mode(void);

/* `handed` is NULL unless TCP or UDP gives the packet to this plugin. */
void feed(packet_info *pinfo, const struct handed *handed);
/* Ends the first pass, if that has not happened yet. */
void feed_finish(void);
/* Of the packets so far. NULL without a capture, or a mode that reports. */
const struct rdm1_report *feed_report(void);

#endif
