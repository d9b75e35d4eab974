/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The edit of rdm1cap scrub: it selects the packets to keep, and rebuilds each from zeros. */
#ifndef RDM1_SCRUB_PACKETS_H
#define RDM1_SCRUB_PACKETS_H

#include "addresses.h"
#include "edit/editor.h"
#include "fields.h"
#include "flow_set.h"

enum {
    /* Well above what the engine itself holds back, since the packets after a held one must wait too. */
    SCRUB_MAX_HELD_BYTES = 4 * RDM1_MAX_HELD_BYTES
};

struct scrub_packets {
    const struct flow_set *flows;
    struct addresses *addresses;
    struct scrub_fields fields;
};

/* A dropped packet reaches the sink with no bytes captured. `scrub` must outlive the editor. */
struct editor *scrub_editor_new(struct scrub_packets *scrub, const struct editor_sink *sink);

#endif
