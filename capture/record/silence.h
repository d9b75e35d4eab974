/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Detects an adapter that has accepted a sniffer flow but mirrors nothing, as mlx5 may do on InfiniBand. */
#ifndef RDM1_RECORD_SILENCE_H
#define RDM1_RECORD_SILENCE_H

#include <glib.h>

#include "core/base/port_text.h"

struct silence {
    const struct rdm1_port *port;
    uint64_t first, last; /* the port's packet counters, at the start and at the last reading */
    gint64 next_reading;  /* monotonic microseconds */
    bool said;
};

/* Call this once the sniffer flow exists, so that every packet counted from now on should be mirrored. */
void silence_start(struct silence *silence, const struct rdm1_port *port);

/* Call this often while no packet has arrived. It warns once if the port's counters have risen. */
void silence_watch(struct silence *silence);

/* Reads the counters. Call it at the end of the recording, before the flow is destroyed. */
void silence_read(struct silence *silence);

/* For a recording that received no packet: fails if the counters had risen by the last reading. */
bool silence_check(const struct silence *silence, GError **error);

#endif
