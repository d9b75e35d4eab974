/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where a capture is written. A capture holds users' file data, so every file that is made here is new, has
 * mode 0600, and belongs to the user who ran the command, also under sudo. Standard output, a FIFO, a device
 * and /dev/fd/N belong to whoever set them up, and keep their mode and owner.
 */
#ifndef RDM1_FILE_DESTINATION_H
#define RDM1_FILE_DESTINATION_H

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

enum destination_flags {
    /* A file that exists is replaced. Without this it is G_FILE_ERROR_EXIST. */
    DESTINATION_FORCE = 1,
    /* A new file keeps a temporary name until destination_publish. */
    DESTINATION_HIDDEN = 2,
};

struct destination {
    int fd;            /* the caller closes it */
    const char *label; /* for messages */
    bool created;      /* a new regular file, open for reading too */
    /* The new file's folder, its final name there, and its name until it is published. */
    int folder;
    char *name, *temporary;
};

/* "-" is standard output. A symbolic link stays, and its target is written. `label` may point to `path`. */
bool destination_open(struct destination *destination, const char *path, enum destination_flags flags,
                      GError **error);

/* Gives a hidden file its name. */
bool destination_publish(struct destination *destination, GError **error);

/* Removes a file that was not published. Safe in a signal handler. */
static inline void destination_discard(const struct destination *destination)
{
    if (destination->temporary)
        unlinkat(destination->folder, destination->temporary, 0);
}

/* Discards, and frees all but the descriptor. Only for a destination that was opened. */
void destination_clear(struct destination *destination);

#endif
