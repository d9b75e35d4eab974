/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A listener that decides when a failing finding is certain enough to print. A closed finding is final. An
 * open finding rests on the evidence so far, and the recorder's count of dropped packets comes only after
 * those packets. So an open finding is held until a statistics block covers the time at which it was raised.
 * Without statistics it is held only briefly, in case an ACK reveals a gap in the capture.
 */
#ifndef RDM1_CHECK_FOLLOW_CERTAINTY_H
#define RDM1_CHECK_FOLLOW_CERTAINTY_H

#include "core/analysis/listener.h"
#include "file/source.h"
#include "lines.h"

/* Set the first three members, and zero the rest. */
struct certainty {
    const struct rdm1_policy *policy;
    struct lines *lines;
    const struct rdm1_coverage *coverage; /* the engine's coverage, for its clock */

    GHashTable *open;    /* the struct entry of each open finding that is held or was printed */
    GQueue held;         /* the entries that are not printed yet, oldest first */
    bool has_statistics; /* the recorder has written a statistics block */
    bool finishing;      /* the capture has ended, so a hang that is closed now has not really ended */
};

struct rdm1_listener certainty_listener(struct certainty *certainty);
/* Prints the findings that have become certain. Call it after feeding each item, SOURCE_IDLE included. */
void certainty_advance(struct certainty *certainty, const struct source *source, enum source_item item);
/* Call this after rdm1_engine_finish. */
void certainty_clear(struct certainty *certainty);

#endif
