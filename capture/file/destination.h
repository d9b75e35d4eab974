/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Opens the output file of a capture. A capture holds users' file data, so every file created here is new,
 * has mode 0600, and belongs to the user who ran the command, even under sudo. Standard output, a FIFO, a
 * device and /dev/fd/N keep their mode and owner.
 */
#ifndef RDM1_FILE_DESTINATION_H
#define RDM1_FILE_DESTINATION_H

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

enum destination_flags {
    /* Replace an existing file. Without this flag, an existing file gives G_FILE_ERROR_EXIST. */
    DESTINATION_FORCE = 1,
    /* A new file keeps a temporary name until destination_publish. */
    DESTINATION_HIDDEN = 2,
};

struct destination {
    int fd;            /* the caller closes it */
    const char *label; /* the name to use in messages */
    bool created;      /* the destination is a new regular file, open for reading too */
    /* The new file's directory, its final name, and its temporary name until it is published. */
    int folder;
    char *name, *temporary;
};

/*
 * A `path` of "-" means standard output. A symbolic link is kept, and its target is written. `label` may
 * point to `path`.
 */
bool destination_open(struct destination *destination, const char *path, enum destination_flags flags,
                      GError **error);

/* Renames a DESTINATION_HIDDEN file to its final name. */
bool destination_publish(struct destination *destination, GError **error);

/* Removes a file that was not published. Async-signal-safe. */
static inline void destination_discard(const struct destination *destination)
{
    if (destination->temporary)
        unlinkat(destination->folder, destination->temporary, 0);
}

/*
 * Removes an unpublished file, and frees everything except `fd`. Call it only after destination_open has
 * succeeded.
 */
void destination_clear(struct destination *destination);

#endif
