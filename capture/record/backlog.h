/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Packets that one thread has received and another has yet to write, packed into chunks in order. */
#ifndef RDM1_RECORD_BACKLOG_H
#define RDM1_RECORD_BACKLOG_H

#include "source.h"

enum {
    BACKLOG_CHUNK = 256 << 10,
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

/* Readable once a chunk is full. One that is not can be taken at any time. */
int backlog_fd(const struct backlog *backlog);
/* Hands over the oldest chunk. Returns whether more wait and the sink wants them. */
bool backlog_take(struct backlog *backlog, source_sink *sink, void *context);
/* No packet that is still to be taken is older than this. */
uint64_t backlog_settled(struct backlog *backlog);

#endif
