/* SPDX-License-Identifier: GPL-2.0-or-later */
/* -w: the packets of every flow, as pcapng. Any thread may use it. */
#ifndef RDM1_LINK_RECORDING_H
#define RDM1_LINK_RECORDING_H

#include "flow.h"

struct recording;

/* Leaves *recording NULL without a path. Says why it fails. */
bool recording_open(struct recording **recording, const char *path, bool force);
/* False when not all was written; that was said, and a stop asked for, when it happened. */
bool recording_close(struct recording *recording);

/* The interface that an open link's packets belong to. */
uint32_t recording_interface(struct recording *recording, const struct link *link);
/* A flow_taker. */
void recording_put(void *recording, uint32_t interface, const struct pcapng_packet *packet);
void recording_flush(struct recording *recording);

#endif
