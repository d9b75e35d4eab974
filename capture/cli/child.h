/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Child processes: a helper that the program drives, or the user's COMMAND that it runs beside. */
#ifndef RDM1_CLI_CHILD_H
#define RDM1_CLI_CHILD_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Starts as zeros. */
struct child {
    pid_t pid;  /* 0 before the start, and once the child has been reaped */
    int status; /* as waitpid gives it */
    bool held;  /* started by child_hold */
    int gate;
};

struct child_plan {
    const char *const *argv;        /* a program without a slash is looked for on the PATH */
    const char *const *environment; /* NULL for this process's */
    const char *folder;             /* NULL for this process's */
    int fds[3];                     /* its standard input, output and error; -1 for this process's */
    GSpawnChildSetupFunc prepare;   /* runs in the child before the exec; or NULL */
    void *context;
};

/*
 * Starts a helper in a process group of its own, so that a terminal's signals reach only this process. The
 * helper is killed when the calling thread ends.
 */
bool child_start(struct child *child, const struct child_plan *plan, GError **error);

/*
 * Forks a child for the user's COMMAND, which runs `prepare` and then waits for child_release. If this is
 * done before anything is opened, the COMMAND inherits only what this process was given. It shares the
 * terminal, and child_poll and child_wait pass stop signals on to it. `spare_stdout` sends its output to
 * standard error.
 */
bool child_hold(struct child *child, char **argv, bool spare_stdout, bool (*prepare)(GError **error),
                GError **error);
void child_release(struct child *child);

/* Each of these does nothing when there is no child. */

/* Whether the child has just ended. */
bool child_poll(struct child *child);
/* Waits for the child's end. A child that is still held ends without running its COMMAND. */
void child_wait(struct child *child);
/* Signals a COMMAND, or a helper's whole process group. */
void child_signal(const struct child *child, int number);

/* As a shell gives it: 128 plus a fatal signal, 126 if a COMMAND could not be run, 127 if it was not found.
 */
int child_exit_status(const struct child *child);

#endif
