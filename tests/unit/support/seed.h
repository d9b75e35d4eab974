/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Saves the captures that the unit tests build as seeds for fuzzing the engine. */
#ifndef RDM1_TESTS_SEED_H
#define RDM1_TESTS_SEED_H

/*
 * If RDM1_SEEDS names a folder, writes the capture there as an input for tests/fuzz/packets.c, unless it is
 * large.
 */
void save_seed(void);

#endif
