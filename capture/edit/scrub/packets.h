/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The edit of rdm1cap scrub: which packets it keeps, and how it builds each from zeros. */
#ifndef RDM1_SCRUB_PACKETS_H
#define RDM1_SCRUB_PACKETS_H

#include "addresses.h"
#include "census.h"
#include "edit/editor.h"
#include "fields.h"

enum {
    SCRUB_MAX_HELD_BYTES = 64 << 20
};

struct scrub_packets {
    const struct census *census;
    struct addresses *addresses;
    struct scrub_fields fields;
};

/* A packet that is dropped reaches the sink with no bytes captured. `scrub` must last as long as the editor.
 */
struct editor *scrub_editor_new(struct scrub_packets *scrub, const struct editor_sink *sink);

#endif
