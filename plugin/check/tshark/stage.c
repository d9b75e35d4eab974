/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stage.h"

#include <errno.h>
#include <grp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/input.h"

#define NOBODY 65534
#define EPAN WIRESHARK_SERIES "/epan"
#define PLUGIN EPAN "/rdm1.so"

static char *real_path(const char *path)
{
    return path ? realpath(path, NULL) : NULL;
}

static char *find_plugin(GError **error)
{
    static const char *const roots[] = {PLUGINS_FROM_BUILT_BIN, PLUGINS_FROM_INSTALLED_BIN};
    /* AT_EXECFN works in a chroot without /proc, where /proc/self/exe does not. */
    g_autofree char *self = real_path((const char *)getauxval(AT_EXECFN));
    g_autofree char *bin = g_path_get_dirname(self ? self : "");
    g_autofree char *path = NULL;

    if (!*WIRESHARK_SERIES) {
        g_set_error_literal(error, CHECK_ERROR, 0, "this rdm1check was built without the plugin");
        return NULL;
    }
    for (size_t i = 0; self && i < G_N_ELEMENTS(roots); i++) {
        g_free(path);
        path = g_build_filename(bin, roots[i], PLUGIN, NULL);
        char *plugin = real_path(path);
        if (plugin)
            return plugin;
    }
    g_set_error(error, CHECK_ERROR, 0, "the plugin is missing: %s: %s", path ? path : PLUGIN,
                g_strerror(errno));
    return NULL;
}

/* Whether every user can reach the file at this absolute path, and has the permission `access` on it. */
static bool is_public(const char *path, mode_t access)
{
    g_autofree char *at = real_path(path);
    struct stat status;

    while (at && stat(at, &status) == 0 && (status.st_mode & access)) {
        if (g_str_equal(at, "/"))
            return true;
        char *parent = g_path_get_dirname(at);
        g_free(at);
        at = parent;
        access = S_IXOTH;
    }
    return false;
}

static const char *const entries[] = {"", WIRESHARK_SERIES, EPAN, PLUGIN};
static char *_Atomic paths[G_N_ELEMENTS(entries)];

static bool failed_on(const char *path, GError **error)
{
    g_set_error(error, CHECK_ERROR, 0, "%s: %s", path, g_strerror(errno));
    return false;
}

/*
 * Symlinks the plugin if tshark's user can read it in place, since TMPDIR may be noexec. Otherwise copies it.
 */
static bool place_plugin(const struct stage *stage, const char *path, GError **error)
{
    g_autofree char *contents = NULL;
    gsize size = 0;

    if (!stage->as_nobody || is_public(stage->plugin, S_IROTH))
        return symlink(stage->plugin, path) == 0 || failed_on(path, error);
    return g_file_get_contents(stage->plugin, &contents, &size, error) &&
           g_file_set_contents_full(path, contents, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, error) &&
           (chmod(path, 0644) == 0 || failed_on(path, error));
}

static bool fill_folder(struct stage *stage, GError **error)
{
    const size_t last = G_N_ELEMENTS(entries) - 1;

    stage->folder = g_dir_make_tmp("rdm1check-XXXXXX", error);
    if (!stage->folder)
        return false;
    for (size_t i = 0; i <= last; i++)
        paths[i] = g_build_filename(stage->folder, entries[i], NULL);
    for (size_t i = 0; i < last; i++)
        if ((i > 0 && mkdir(paths[i], 0700) != 0) || chmod(paths[i], 0755) != 0)
            return failed_on(paths[i], error);
    return place_plugin(stage, paths[last], error);
}

static void set_up(struct stage *stage, GError **error)
{
    g_autofree char *tshark = g_find_program_in_path("tshark");

    if (!tshark) {
        g_set_error_literal(error, CHECK_ERROR, 0,
                            "tshark is not on the PATH (on Debian: apt-get install tshark)");
        return;
    }
    stage->tshark = g_canonicalize_filename(tshark, NULL);

    g_autofree char *bin = g_path_get_dirname(stage->tshark);
    stage->as_nobody = getuid() == 0 && is_public(bin, S_IXOTH) && is_public(stage->tshark, S_IXOTH);
    stage->plugin = find_plugin(error);
    if (stage->plugin && !fill_folder(stage, error))
        g_prefix_error(error, "cannot put the plugin in a temporary folder (see TMPDIR): ");
}

const struct stage *stage_get(GError **error)
{
    static struct stage stage;
    static GError *problem;
    static GMutex lock;

    g_mutex_lock(&lock);
    if (!stage.tshark && !problem)
        set_up(&stage, &problem);
    g_mutex_unlock(&lock);
    if (problem)
        g_propagate_error(error, g_error_copy(problem));
    return problem ? NULL : &stage;
}

void stage_remove(void)
{
    for (size_t i = G_N_ELEMENTS(paths); i-- > 0;)
        if (paths[i] && unlink(paths[i]) != 0)
            rmdir(paths[i]);
}

/*
 * Drops root in the child, because tshark ignores WIRESHARK_PLUGIN_DIR with user or group 0. A process that
 * cannot become nobody (root with one mapped user, or a user in group 0) enters an empty user namespace,
 * where every ID reads as nobody's. If that is refused too, tshark still loads a plugin that is installed
 * system-wide.
 */
static void leave_root(gpointer data)
{
    const struct stage *stage = data;
    bool left = stage->as_nobody && setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0;

    if (!left && (getuid() == 0 || getgid() == 0))
        unshare(CLONE_NEWUSER);
}

bool stage_spawn(const struct stage *stage, const char *const *arguments, const int fds[3],
                 struct child *child, GError **error)
{
    static const char *const inherited[] = {"PATH", "LD_LIBRARY_PATH"};
    /*
     * The folders are given as ".", which the child enters while it is still root, so a private TMPDIR works.
     * With an empty data folder, tshark reads no site-wide preferences or Lua, and starts in half the time.
     */
    g_auto(GStrv) environment = g_strsplit("HOME=/nonexistent LC_ALL=C.UTF-8 WIRESHARK_PLUGIN_DIR=. "
                                           "WIRESHARK_DATA_DIR=. WIRESHARK_EXTCAP_DIR=.",
                                           " ", -1);

    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++) {
        if (g_getenv(inherited[i]))
            environment = g_environ_setenv(environment, inherited[i], g_getenv(inherited[i]), TRUE);
    }
    return child_start(child,
                       &(struct child_plan){arguments,
                                            (const char *const *)environment,
                                            stage->folder,
                                            {fds[0], fds[1], fds[2]},
                                            leave_root,
                                            (void *)stage},
                       error);
}
