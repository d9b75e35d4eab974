/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The packets that --on-trouble holds, in a fixed amount of memory. They lie in blocks, and the oldest block
 * makes room for a new one. Those of its packets that a diagnosis may need are then pinned: the set-up of
 * each connection, the packets of each call that waits or that a rule has cited, those of each failing
 * finding, and all that followed a connection's last reply.
 */
#ifndef RDM1_RECORD_HISTORY_H
#define RDM1_RECORD_HISTORY_H

#include "edit/excerpt/comments.h"

struct history_packet {
    struct tracked_packet tracked; /* holds a reference to its connection */
    int64_t ns;
    const char *description; /* interned */
    uint32_t captured, length;
    uint8_t bytes[];
};

struct history *history_new(size_t memory, int64_t stall_ns, const struct tracker *tracker);
void history_free(struct history *history);

/* history_add and history_promote take over the reference to the connection. */
void history_add(struct history *history, const struct tracked_packet *tracked,
                 const struct rdm1_captured *packet);
/* A candidate has turned out to be a member or a fragment. It is lost if many others have come since. */
void history_promote(struct history *history, const struct tracked_packet *tracked);
/* For the tracker's `call_ended`. */
bool history_call_ended(struct history *history, struct tracked_call *call);

/* The packets that this finding is about stay, unless many findings have come before it. */
void history_add_finding(struct history *history, const struct rdm1_finding *finding);
/*
 * The packets that lead up to this one stay, however many more come. 0 lets them go, and the findings' too.
 */
void history_freeze(struct history *history, uint64_t number);

/*
 * Once the engine has finished: returns every packet in order, in an array to be freed with
 * g_ptr_array_unref, and gives them and their calls to `comments`.
 */
GPtrArray *history_packets(const struct history *history, struct comments *comments);

#endif
