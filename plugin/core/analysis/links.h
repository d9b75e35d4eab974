/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Groups the connections between each two hosts, so that reconnections and `nconnect` are judged together. */
#ifndef RDM1_ANALYSIS_LINKS_H
#define RDM1_ANALYSIS_LINKS_H

#include "state.h"

/* The table for struct rdm1_capture_state. */
GHashTable *rdm1_links_new(void);
/* The judge's event is its call. */
void rdm1_links_call(struct rdm1_state *state, struct rdm1_judge *judge);
/* The judge's event is this reply to its call. */
void rdm1_links_reply(struct rdm1_state *state, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply);
/* The current packet is this MAC control frame. */
void rdm1_links_pause(struct rdm1_capture_state *capture, const struct rdm1_pause_frame *frame);
/* Runs a link's last checks if this is its last connection. */
void rdm1_links_finish(struct rdm1_state *state, struct rdm1_judge *judge);
void rdm1_links_leave(struct rdm1_state *state);

#endif
