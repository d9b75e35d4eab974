/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The file of -w, which holds the packets of every flow as pcapng. Any thread may call these functions. */
#ifndef RDM1_LINK_RECORDING_H
#define RDM1_LINK_RECORDING_H

#include "flow.h"

struct recording;

/* Opens the file, or leaves *recording NULL if `path` is NULL. Prints why it fails. */
bool recording_open(struct recording **recording, const char *path, bool force);
/* Returns false if a write has failed. That failure was printed, and a stop requested, when it happened. */
bool recording_close(struct recording *recording);

/* The interface that an open link's packets belong to. */
uint32_t recording_interface(struct recording *recording, const struct link *link);
/* Writes a packet; this is a flow_taker. */
void recording_put(void *recording, uint32_t interface, const struct pcapng_packet *packet);
void recording_flush(struct recording *recording);

#endif
