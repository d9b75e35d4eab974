/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Allocations that are released when the case ends, so that no case has to tidy up. */
#ifndef RDM1_TESTS_SCRATCH_H
#define RDM1_TESTS_SCRATCH_H

#include <glib.h>

/* Registers `thing` for release, and returns it. */
void *scratch_keep(void *thing, GDestroyNotify release);
#define scratch_new(type) ((type *)scratch_keep(g_new0(type, 1), g_free))
G_GNUC_PRINTF(1, 2) const char *scratch_printf(const char *format, ...);

/* A long loop can release all that was kept since a mark, newest first. Mark 0 releases everything. */
guint scratch_mark(void);
void scratch_release(guint mark);

/* Returns the number of bytes that are allocated now. */
size_t heap_in_use(void);

#endif
