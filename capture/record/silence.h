/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Noticing an adapter that has accepted a sniffer flow but mirrors nothing, as mlx5 may on InfiniBand. */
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

/* Call once the flow exists, so that every packet that is counted from now on should be mirrored. */
void silence_start(struct silence *silence, const struct rdm1_port *port);

/* Call often while no packet has arrived. Says once, on standard error, that the counters have risen. */
void silence_watch(struct silence *silence);

/* Reads the counters. For the end of the recording, before the flow is destroyed. */
void silence_read(struct silence *silence);

/* For a recording that got no packet: fails if the counters had risen by the last reading. */
bool silence_check(const struct silence *silence, GError **error);

#endif
