/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Creates and removes the suite's files on the server. They all lie in one randomly named subdirectory of the
 * directory of --export; nothing else is written or removed. These NFS calls use no chunks, so that a
 * server's bug in one kind of chunk fails only the cases for that kind.
 *
 * Each function returns false if the case cannot continue.
 */
#ifndef RDM1_LINK_CONFORM_EXPORT_H
#define RDM1_LINK_CONFORM_EXPORT_H

#include "nfs_call.h"

/* A file or directory that the suite has created. */
struct export_file {
    struct nfs_handle handle;
    const char *path; /* relative to the directory of --export; valid until export_remove_all */
};

struct export_limits {
    uint32_t max_read, max_write;
};

/*
 * Looks up the suite's directory, or creates it. File handles may not survive a server restart, so every case
 * starts with this call.
 */
bool export_enter(struct trial *trial, struct export_file *directory, struct export_limits *limits);

bool export_make_directory(struct trial *trial, const struct export_file *parent, const char *name,
                           struct export_file *made);
/* Creates a symbolic link. Skips the case if the file system does not support them. */
bool export_make_link(struct trial *trial, const struct export_file *parent, const char *name,
                      const char *target, struct export_file *made);
/* Creates a regular file that holds `data`. */
bool export_make_file(struct trial *trial, const struct export_file *parent, const char *name,
                      const uint8_t *data, uint32_t size, struct export_file *made);
/* Appends the file's bytes to `contents`, until the end of the file or until `contents` has `most` bytes. */
bool export_read_file(struct trial *trial, const struct export_file *file, uint32_t most,
                      GByteArray *contents);

/* Removes every file that the suite has created, or prints which directory is left and why. */
void export_remove_all(struct trial *trial);

#endif
