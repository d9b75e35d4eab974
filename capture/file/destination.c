/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The value with which chown leaves an id unchanged. */
#define NO_ID ((uid_t)-1)

enum {
    PRIVATE_MODE = 0600,
    MAX_LINKS = 40, /* Linux's limit on a chain of symbolic links */
};

/* Sets the error from errno. Returns false. */
static bool fail(const struct destination *destination, const char *verb, GError **error)
{
    const int number = errno;

    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(number), "cannot %s %s: %s", verb,
                destination->label, g_strerror(number));
    return false;
}

static bool refuse_existing(const struct destination *destination, GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "%s exists; --force overwrites it",
                destination->label);
    return false;
}

/*
 * Returns SUDO_UID or SUDO_GID, or NO_ID. Anyone can set these variables, so they are trusted only when
 * running as root.
 */
static uid_t sudo_id(const char *variable)
{
    const char *text = getuid() == 0 && geteuid() == 0 ? g_getenv(variable) : NULL;
    guint64 id = 0;

    return text && g_ascii_string_to_unsigned(text, 10, 1, NO_ID, &id, NULL) ? (uid_t)id : NO_ID;
}

static bool is_in_proc(const char *folder)
{
    struct statfs status;

    return statfs(folder, &status) == 0 && status.f_type == PROC_SUPER_MAGIC;
}

/*
 * Returns the path at the end of a chain of symbolic links, whether or not it exists. Returns NULL if the
 * chain leads through /proc, as /dev/stdout and /dev/fd/N do: such a link stands for a descriptor, not for a
 * name.
 */
static char *follow_links(const char *path)
{
    g_autofree char *at = g_strdup(path);

    for (int links = 0; links < MAX_LINKS; links++) {
        g_autofree char *folder = g_path_get_dirname(at), *link = g_file_read_link(at, NULL);

        if (!link)
            break;
        if (is_in_proc(folder))
            return NULL;
        g_free(at);
        at = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
    }
    return g_steal_pointer(&at);
}

/*
 * Under sudo, follow a link only to the user's own file. Otherwise a planted link could replace /etc/passwd
 * with a file that the user owns.
 */
static bool may_follow_link(const struct destination *destination, GError **error)
{
    const uid_t user = sudo_id("SUDO_UID");
    struct stat target;

    if (user == NO_ID ||
        (fstatat(destination->folder, destination->name, &target, AT_SYMLINK_NOFOLLOW) == 0 &&
         target.st_uid == user))
        return true;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_PERM,
                "%s is a symbolic link, and under sudo only a link to a file of your own is followed; name "
                "its target instead",
                destination->label);
    return false;
}

static bool make_private(const struct destination *destination, GError **error)
{
    const uid_t user = sudo_id("SUDO_UID");
    struct stat status;

    /*
     * The umask may have cleared the owner's bits. EINVAL means that the user is unknown in this user
     * namespace.
     */
    if (fchmod(destination->fd, PRIVATE_MODE) == 0 &&
        (user == NO_ID || fchown(destination->fd, user, sudo_id("SUDO_GID")) == 0 || errno == EINVAL) &&
        fstat(destination->fd, &status) == 0) {
        if (!(status.st_mode & (S_IRWXG | S_IRWXO)))
            return true;
        errno = EOPNOTSUPP; /* SMB and FAT mounts can ignore a mode */
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_PERM,
                "cannot make %s private to its user: %s; write to another file system, or give - as the file "
                "and redirect standard output",
                destination->label, g_strerror(errno));
    return false;
}

/*
 * An existing file is replaced, never reused: anyone who opened or linked it while its mode allowed that
 * would see the new packets.
 */
static bool create(struct destination *destination, const char *target, bool linked,
                   enum destination_flags flags, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(target);

    destination->name = g_path_get_basename(target);
    destination->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (destination->folder < 0)
        return fail(destination, "open", error);
    if (linked && !may_follow_link(destination, error))
        return false;

    const bool renamed = flags & (DESTINATION_FORCE | DESTINATION_HIDDEN);
    g_autofree char *name = renamed ? g_strdup_printf(".rdm1-%08x%08x", g_random_int(), g_random_int())
                                    : g_strdup(destination->name);
    destination->fd = openat(destination->folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
    if (destination->fd < 0)
        return errno == EEXIST ? refuse_existing(destination, error) : fail(destination, "open", error);
    destination->created = true;
    destination->temporary = g_steal_pointer(&name);
    if (!make_private(destination, error))
        return false;
    if (!renamed)
        g_clear_pointer(&destination->temporary, g_free);
    return flags & DESTINATION_HIDDEN || destination_publish(destination, error);
}

static bool open_path(struct destination *destination, const char *path, enum destination_flags flags,
                      GError **error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;

    /*
     * Fail on any error but ENOENT, such as a link that the kernel refuses to follow (fs.protected_symlinks).
     */
    if (!exists && (errno != ENOENT || !*path))
        return fail(destination, "open", error);

    g_autofree char *target = follow_links(path);
    const bool linked = g_strcmp0(target, path) != 0;
    const bool holds_data = exists ? S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) : linked;
    if (holds_data && !(flags & DESTINATION_FORCE))
        return refuse_existing(destination, error);
    if (target && (!exists || S_ISREG(status.st_mode)))
        return create(destination, target, linked, flags, error);
    destination->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | (target ? 0 : O_TRUNC));
    return destination->fd >= 0 || fail(destination, "open", error);
}

static bool open_standard_output(struct destination *destination, GError **error)
{
    destination->label = "standard output";
    destination->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return destination->fd >= 0 || fail(destination, "open", error);
}

bool destination_open(struct destination *destination, const char *path, enum destination_flags flags,
                      GError **error)
{
    *destination = (struct destination){.fd = -1, .label = path, .folder = -1};
    if (g_str_equal(path, "-") ? open_standard_output(destination, error)
                               : open_path(destination, path, flags, error)) {
        if (!isatty(destination->fd))
            return true;
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is a terminal; write to a file or a pipe",
                    destination->label);
    }
    if (destination->fd >= 0)
        close(destination->fd);
    destination_clear(destination);
    return false;
}

bool destination_publish(struct destination *destination, GError **error)
{
    if (destination->temporary &&
        renameat(destination->folder, destination->temporary, destination->folder, destination->name) != 0)
        return fail(destination, "write", error);
    g_clear_pointer(&destination->temporary, g_free);
    return true;
}

void destination_clear(struct destination *destination)
{
    destination_discard(destination);
    g_clear_pointer(&destination->temporary, g_free);
    g_clear_pointer(&destination->name, g_free);
    if (destination->folder >= 0)
        close(destination->folder);
}
