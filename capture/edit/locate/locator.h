/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which bytes of a packet's payload are which. The engine decides that: it puts packets in order, finds the
 * records and the Sends, and ties replies and chunks to their calls. The locator follows it, applies the
 * rules to each field, and notes the result by sequence number.
 */
#ifndef RDM1_LOCATE_LOCATOR_H
#define RDM1_LOCATE_LOCATOR_H

#include "core/engine.h"
#include "directions.h"

/* The rules must last as long as the locator. */
struct locator *locator_new(const struct field_rules *rules);
/* After every place has been cleared. */
void locator_free(struct locator *locator);

/* Sets the options that the locator needs of the engine, and returns the listener that the engine must have.
 */
struct rdm1_listener locator_attach(struct locator *locator, struct rdm1_options *options);

/* For each packet that the engine has just been fed. With NULL, for one without a payload, the place is
 * empty. */
struct place locator_place(struct locator *locator, const struct rdm1_packet *packet, uint32_t frame);

/* Whether the engine may yet tell more of the payload, which came `age_ns` ago. */
bool locator_waits(const struct place *place, int64_t age_ns);
/* Whether the payload may belong to a message that the engine has not read, and will not. */
bool locator_is_unread(const struct place *place);
/* For a place that waits: its payload is now this copy, and it must not move until it is cleared. */
void locator_hold(struct place *place, const uint8_t *payload);
void locator_clear_place(struct place *place);

/*
 * Writes the edited payload to `out`, and returns how many bytes that took. With rules that replace, that is
 * all that was captured. Otherwise it is what the analysis needs, and the rest is file data or unknown.
 */
uint32_t locator_write(struct locator *locator, const struct place *place, uint8_t *out);

/* After each packet: lets the oldest knowledge go when enough is new. The latest `waiting` packets need it.
 */
void locator_forget(struct locator *locator, uint64_t waiting);

#endif
