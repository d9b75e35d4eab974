/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The engine's observer and listener, which store what they learn as results for each packet. */
#ifndef RDM1_DISSECTOR_LISTENER_H
#define RDM1_DISSECTOR_LISTENER_H

#include "hooks/locate.h"
#include "results.h"

/* The context of the engine's callbacks. */
struct listening {
    packet_info *pinfo; /* the packet that is being fed; NULL at the end of the capture */
    const struct located *located;
    bool handed;
    wmem_map_t *waiting; /* for each connection, the RPC messages to show on its next packet */
};

void listener_connect(struct rdm1_observer *observer, struct rdm1_listener *listener);
void listener_finish(struct listening *listening);

#endif
