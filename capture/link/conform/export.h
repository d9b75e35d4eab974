/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The files that the suite makes on the server. All lie in one folder with a random name, which it makes in
 * the folder of --export. Nothing else is written or removed. These calls use no chunks, so that a fault in
 * one kind of chunk fails only the cases that test that kind.
 *
 * Each function returns false when the case cannot go on.
 */
#ifndef RDM1_LINK_CONFORM_EXPORT_H
#define RDM1_LINK_CONFORM_EXPORT_H

#include "nfs_call.h"

/* A file or folder of the suite's. */
struct export_file {
    struct nfs_handle handle;
    const char *path; /* from the folder of --export; it lasts until export_remove_all */
};

struct export_limits {
    uint32_t max_read, max_write;
};

/*
 * Looks the suite's folder up, or makes it. Handles may not outlast a restart, so each case begins with this.
 */
bool export_enter(struct trial *trial, struct export_file *folder, struct export_limits *limits);

bool export_make_folder(struct trial *trial, const struct export_file *parent, const char *name,
                        struct export_file *made);
/* Skips the case if the file system has no symbolic links. */
bool export_make_link(struct trial *trial, const struct export_file *parent, const char *name,
                      const char *target, struct export_file *made);
/* Makes a regular file that holds these bytes. */
bool export_make_file(struct trial *trial, const struct export_file *parent, const char *name,
                      const uint8_t *data, uint32_t size, struct export_file *made);
/* Appends the file's bytes to `contents`, until the end of the file or until there are `most`. */
bool export_read_file(struct trial *trial, const struct export_file *file, uint32_t most,
                      GByteArray *contents);

/* Removes all that the suite has made, or prints which folder is left and why. */
void export_remove_all(struct trial *trial);

#endif
