/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of rotated files: trace.pcapng stands for trace-00001.pcapng, trace-00002.pcapng and so on. */
#ifndef RDM1_RECORD_SERIES_H
#define RDM1_RECORD_SERIES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

char *series_name(const char *path, uint64_t number);

/* Returns the section comment that marks a file as part of a rotation, with its number (docs/formats.md). */
char *series_comment(uint64_t number);

/*
 * Prepares for a new rotation. Without `force`, any file with one of its names gives G_FILE_ERROR_EXIST. With
 * `force`, the files of an earlier rotation are removed; a file that merely has such a name is kept, with a
 * warning.
 */
bool series_clear(const char *path, bool force, GError **error);

#endif
