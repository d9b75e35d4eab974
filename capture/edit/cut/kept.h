/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A source that gives the blocks of a cut: the selected packets with their comments, every section header and
 * interface, and the statistics blocks that bound a drop or end the recording. Other blocks come as they are.
 */
#ifndef RDM1_CUT_KEPT_H
#define RDM1_CUT_KEPT_H

#include "selection.h"

/* The selection must outlive the source. */
struct source *kept_open(const char *path, const struct selection *selection, GError **error);

#endif
