/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The locator finds the protocol field to which each payload byte belongs. The engine does the decoding: it
 * orders packets, finds records and Sends, and matches replies and chunks to their calls. The locator listens
 * to the engine, applies the field rules, and stores the result in byte maps by sequence number.
 */
#ifndef RDM1_LOCATE_LOCATOR_H
#define RDM1_LOCATE_LOCATOR_H

#include "core/engine.h"
#include "directions.h"

/* `rules` must outlive the locator. */
struct locator *locator_new(const struct field_rules *rules);
/* Call this only after every place has been cleared. */
void locator_free(struct locator *locator);

/*
 * Sets the engine options that the locator needs, and returns a listener that the caller must give to the
 * engine.
 */
struct rdm1_listener locator_attach(struct locator *locator, struct rdm1_options *options);

/*
 * Call this for each packet, just after the engine has been fed it, to fill in a `place` that is all zero.
 * Pass NULL for a packet without a payload; the place then stays empty.
 */
void locator_place(struct locator *locator, struct place *place, const struct rdm1_packet *packet,
                   uint32_t frame);

/* Returns true if the engine may still decode more of this payload, which arrived `age_ns` ago. */
bool locator_waits(const struct place *place, int64_t age_ns);
/* Returns true if the payload may belong to a message that the engine has not decoded and never will. */
bool locator_is_unread(const struct place *place);
/*
 * Registers a held packet, with `payload` as the copy of its payload. `place` must not move until it is
 * cleared.
 */
void locator_hold(struct place *place, const uint8_t *payload);
void locator_clear_place(struct place *place);

/*
 * Writes the edited payload to `out`, and returns its size. If the rules replace fields, that is the whole
 * captured payload. Otherwise it is the prefix that the analysis needs; the rest is file data or unknown.
 */
uint32_t locator_write(struct locator *locator, const struct place *place, uint8_t *out);

/*
 * Call this after each packet. It discards old ranges once enough new ones were added, but keeps those of the
 * latest `waiting` packets.
 */
void locator_forget(struct locator *locator, uint64_t waiting);

#endif
