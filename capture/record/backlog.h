/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A queue of packets from the receiving thread to the writing thread, packed into large chunks. */
#ifndef RDM1_RECORD_BACKLOG_H
#define RDM1_RECORD_BACKLOG_H

#include <glib.h>

#include "core/captured.h"

enum {
    BACKLOG_CHUNK = 256 << 10,
    /* The number of bytes before a packet that the consumer may overwrite with a header. */
    BACKLOG_HEADROOM = 16,
};

struct backlog;

/* Memory is allocated only as packets queue up. Returns NULL, with errno set, on failure. */
struct backlog *backlog_new(size_t max_chunks);
void backlog_free(struct backlog *backlog);

/*
 * Copies the packet's first `kept` bytes, which must be far less than a chunk, and timestamps the packet.
 * Blocks while the backlog is at its limit.
 */
void backlog_put(struct backlog *backlog, const uint8_t *bytes, uint32_t kept, uint32_t length);
/* While the limit is lifted, backlog_put does not block. */
void backlog_lift_limit(struct backlog *backlog, bool lifted);

/*
 * Returns a descriptor that is readable once a chunk is full. Packets in a partly filled chunk can be taken
 * too.
 */
int backlog_fd(const struct backlog *backlog);
/*
 * Sets the bytes and the time of `packet` to those of the oldest packet, valid until the next call. Returns
 * false if the backlog is empty, and also once after finishing the chunk that was the last in the queue. The
 * caller should then sleep, so that packets are taken in large batches.
 */
bool backlog_take(struct backlog *backlog, struct rdm1_captured *packet);
/* Returns a time such that no packet still to be taken is older. */
uint64_t backlog_settled(struct backlog *backlog);

#endif
