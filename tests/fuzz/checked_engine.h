/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs two engines on one capture: one set up as in rdm1check, and one as in the plugin, with an observer and
 * whole messages. The arguments of the second engine's callbacks are checked, and at the end both engines
 * must give the same report.
 */
#ifndef RDM1_TESTS_CHECKED_ENGINE_H
#define RDM1_TESTS_CHECKED_ENGINE_H

#include "core/engine.h"

/* The bits of `options` change engine options; 0 gives the defaults. */
struct checked_engine *checked_engine_new(uint8_t options);
/* Gives the packet the next frame number and feeds it to both engines. */
void checked_engine_feed(struct checked_engine *checked, struct rdm1_captured packet);
void checked_engine_statistics(struct checked_engine *checked, const struct rdm1_statistics *statistics);
/* Ends the capture and frees `checked`. Returns a digest of the messages and of the rules that they broke. */
uint64_t checked_engine_finish(struct checked_engine *checked);

#endif
