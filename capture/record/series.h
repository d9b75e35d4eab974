/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rotated files: trace.pcapng stands for trace-00001.pcapng, trace-00002.pcapng and so on. */
#ifndef RDM1_RECORD_SERIES_H
#define RDM1_RECORD_SERIES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

char *series_name(const char *path, uint64_t number);

/* The section comment by which a file says that rotation gave it this number (docs/formats.md). */
char *series_comment(uint64_t number);

/*
 * Makes way for a new series. Without `force`, anything that has one of its names is G_FILE_ERROR_EXIST. With
 * it, an earlier series' files are removed, and what only looks like one is left and named on standard error.
 */
bool series_clear(const char *path, bool force, GError **error);

#endif
