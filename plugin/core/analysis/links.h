/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Groups the connections between two hosts into a link, so that reconnections and nconnect are analysed
 * together.
 */
#ifndef RDM1_ANALYSIS_LINKS_H
#define RDM1_ANALYSIS_LINKS_H

#include "state.h"

/* Creates the table `links` of struct rdm1_capture_state. */
GHashTable *rdm1_links_new(void);
/* Counts judge->call for the connection's link, which the connection joins at its first call. */
void rdm1_links_call(struct rdm1_state *state, struct rdm1_judge *judge);
/* Runs the link's rules on `reply`, the reply to judge->call. */
void rdm1_links_reply(struct rdm1_state *state, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply);
/* Applies a pause frame to the links that were recorded on the current interface. */
void rdm1_links_pause(struct rdm1_capture_state *capture, const struct rdm1_pause_frame *frame);
/* Runs the end-of-link checks, if this is the link's last connection. */
void rdm1_links_finish(struct rdm1_state *state, struct rdm1_judge *judge);
void rdm1_links_leave(struct rdm1_state *state);

#endif
