/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Two engines on one capture: one as rdm1check runs it, and one as the plugin does, with whole messages. All
 * that the second tells is checked, and in the end both must give the same report.
 */
#ifndef RDM1_TESTS_CHECKED_ENGINE_H
#define RDM1_TESTS_CHECKED_ENGINE_H

#include "core/engine.h"

/* The bits of `options` choose among the engine's; 0 is its defaults. */
struct checked_engine *checked_engine_new(uint8_t options);
/* It numbers the packet. */
void checked_engine_feed(struct checked_engine *checked, struct rdm1_captured packet);
void checked_engine_statistics(struct checked_engine *checked, const struct rdm1_statistics *statistics);
/* Ends the capture and frees it. Returns a digest of its messages and of the rules that they broke. */
uint64_t checked_engine_finish(struct checked_engine *checked);

#endif
