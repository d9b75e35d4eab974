/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A source that follows a file while a recorder writes it, and then the files that rotation.h finds after it.
 * A file that is replaced or truncated is read again as the next file. The source is idle whenever it has
 * caught up, and ends only with an error.
 */
#ifndef RDM1_FILE_GROWING_H
#define RDM1_FILE_GROWING_H

#include "source.h"

/*
 * `path` is the name that the recorder was given, or one file of its rotation. The file may appear a moment
 * later.
 */
struct source *growing_open(const char *path);
/* Returns true if any finished file of the rotation ended inside a block. */
bool growing_was_cut_short(const struct source *source);

#endif
