/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for the commands that copy a capture: parsing IN and OUT, and writing OUT atomically. */
#ifndef RDM1_EDIT_COPY_H
#define RDM1_EDIT_COPY_H

#include "cli/table.h"
#include "file/destination.h"

struct copy_files {
    const char *in, *out;
    bool force;
};

/*
 * Reads the options into `settings`, and the operands into `files`. IN must be a regular file, and not OUT.
 */
bool copy_parse(const struct cli_command *command, int argc, char **argv, void *settings,
                struct copy_files *files, GError **error);

/* Returns true if writing to `output`, which may be "-", would change the file at `path`. */
bool copy_would_overwrite(const char *output, const char *path);

/*
 * Opens a destination that gets its final name only from destination_publish. Until copy_clear, a fatal
 * signal removes the temporary file. At most two can be open at a time.
 */
bool copy_open(struct destination *destination, const char *path, bool force, GError **error);
void copy_clear(struct destination *destination);

#endif
