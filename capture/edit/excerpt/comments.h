/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Works out the packet comments of an excerpt (core/excerpt.h). Give it the members that are kept, in their
 * order; then call comments_end; then give it the calls whose replies are kept.
 */
#ifndef RDM1_EXCERPT_COMMENTS_H
#define RDM1_EXCERPT_COMMENTS_H

#include "core/excerpt.h"
#include "core/report/report.h"
#include "file/source.h"
#include "tracker.h"

struct comments *comments_new(uint32_t stall_ms);
void comments_free(struct comments *comments);

void comments_keep(struct comments *comments, const struct tracked_packet *member);
/* The capture has ended, so whatever a connection has behind its last kept packet is an omission too. */
void comments_end(struct comments *comments);
/* The call may be of another tracker that has read the same capture. */
void comments_add_call(struct comments *comments, const struct tracked_call *call);

/* The comment for a kept packet, to be freed with g_free; or NULL. `old` is the one that it had, or NULL. */
char *comments_text(const struct comments *comments, uint64_t number, bool is_first, const char *old);

/*
 * Analyses the excerpt that each call of `open` reads from its start. A selection can suggest a finding that
 * is not true of the whole capture, such as small_transfers, or a hung call whose reply came on a connection
 * that was left out. So the comments then name those findings as absent. An omission can also seem to explain
 * the cause, such as a reply without a call; the comments then name it as proven. Returns the excerpt's
 * report.
 */
struct rdm1_report *comments_check(struct comments *comments, const struct rdm1_report *whole,
                                   struct source *(*open)(void *context, GError **error), void *context,
                                   GError **error);

/* Whether both reports name the same finding as the cause, or neither names one. */
bool have_same_cause(const struct rdm1_report *a, const struct rdm1_report *b);

#endif
