/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Groups the connections between each two hosts, so that reconnections and `nconnect` are judged together. */
#ifndef RDM1_ANALYSIS_LINKS_H
#define RDM1_ANALYSIS_LINKS_H

#include "state.h"

/* The table for struct rdm1_capture_state. */
GHashTable *rdm1_links_new(void);
/* The connection makes its first call. */
void rdm1_links_join(struct rdm1_state *state);
/* Runs a link's last checks if this is its last connection. */
void rdm1_links_finish(struct rdm1_state *state, struct rdm1_judge *judge);
void rdm1_links_leave(struct rdm1_state *state);

#endif
