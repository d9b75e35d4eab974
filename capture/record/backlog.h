/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Packets that one thread has received and another has yet to write, packed into chunks in order. */
#ifndef RDM1_RECORD_BACKLOG_H
#define RDM1_RECORD_BACKLOG_H

#include <glib.h>

#include "core/captured.h"

enum {
    BACKLOG_CHUNK = 256 << 10,
    /* The bytes in front of a packet that its taker may overwrite with a header. */
    BACKLOG_HEADROOM = 16,
};

struct backlog;

/* Memory is taken only as packets wait. NULL and errno on failure. */
struct backlog *backlog_new(size_t max_chunks);
void backlog_free(struct backlog *backlog);

/*
 * Copies the packet's first `kept` bytes, which must be well under a chunk, and gives it the present time. It
 * waits while the backlog is at its limit.
 */
void backlog_put(struct backlog *backlog, const uint8_t *bytes, uint32_t kept, uint32_t length);
/* While the limit is lifted, backlog_put does not wait. */
void backlog_lift_limit(struct backlog *backlog, bool lifted);

/* Readable once a chunk is full. Packets of a chunk that is not full can be taken too. */
int backlog_fd(const struct backlog *backlog);
/*
 * Sets the bytes and the time of `packet` to the oldest packet's, valid until the next call. False when no
 * packet waits, and once after the chunk that was the last when it was begun: the caller should then sleep,
 * so that packets are taken in large chunks.
 */
bool backlog_take(struct backlog *backlog, struct rdm1_captured *packet);
/* No packet that is still to be taken is older than this. */
uint64_t backlog_settled(struct backlog *backlog);

#endif
