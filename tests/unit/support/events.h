/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Helpers for the events that the transports pass to the analysis: those of the test's capture, and fake
 * ones.
 */
#ifndef RDM1_TESTS_EVENTS_H
#define RDM1_TESTS_EVENTS_H

#include "core/analysis/judge.h"
#include "unit.h"

/* Bit sets of event kinds. */
#define KIND(name) (1U << RDM1_EVENT_##name)
enum {
    OPERATIONS = KIND(SEND) | KIND(WRITE) | KIND(READ) | KIND(READ_RESPONSE),
    TROUBLE = KIND(SEQUENCE_NAK) | KIND(RNR_NAK) | KIND(REFUSAL) | KIND(RESEND) | KIND(CONGESTION),
};

/*
 * Describes the capture's events of these kinds, as in "client send 1, server write 0x11+0 8, server missing
 * capture_loss". A Send shows its XID. A transfer shows its handle, its offset from OFFSET, and its length.
 */
const char *events(unsigned kinds);
#define assert_events(kinds, want) assert_string_equal(events(kinds), want)
/*
 * Returns the first event of this kind, whose pointers are no longer valid. Fails the case if there is none.
 */
const struct rdm1_event *first_event(enum rdm1_event_kind kind);

/* Returns a connection between hosts 2 and 1. Side 0 is the client. */
struct rdm1_connection *fake_connection(enum rdm1_transport transport);
/* Returns an event in frame 1 that takes the positions from `position` up to `end`. */
struct rdm1_event *fake_event(struct rdm1_connection *connection, enum rdm1_event_kind kind, int64_t position,
                              int64_t end);
/*
 * Returns a judge for an event of side 0 on a new connection with no evidence gap. Its findings go into
 * `findings`.
 */
struct rdm1_judge *fake_judge(GPtrArray **findings);

#endif
