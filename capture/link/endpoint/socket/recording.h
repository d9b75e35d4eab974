/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pcapng file of -w, which holds the packets of every connection. These functions are thread-safe. */
#ifndef RDM1_LINK_RECORDING_H
#define RDM1_LINK_RECORDING_H

#include "flow.h"

struct recording;

/* Opens the file, or leaves *recording NULL if `path` is NULL. On failure it prints the reason. */
bool recording_open(struct recording **recording, const char *path, bool force);
/*
 * Closes the file. Returns false if a write has failed; the error was printed, and a stop requested, at that
 * time.
 */
bool recording_close(struct recording *recording);

/* Returns the id of the pcapng interface for an open link's packets. */
uint32_t recording_interface(struct recording *recording, const struct link *link);
/* Writes one packet. */
void recording_put(struct recording *recording, uint32_t interface, const struct rdm1_captured *packet);
void recording_flush(struct recording *recording);

#endif
