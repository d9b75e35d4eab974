/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Child processes of two kinds: a helper that the program controls, and the user's COMMAND. */
#ifndef RDM1_CLI_CHILD_H
#define RDM1_CLI_CHILD_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Initialise this struct with zeros. */
struct child {
    pid_t pid;  /* 0 before the start, and once the child has been reaped */
    int status; /* the status from waitpid */
    bool held;  /* the child is a COMMAND, started by child_hold */
    int gate;
};

struct child_plan {
    const char *const *argv;        /* a program name without a slash is searched for in PATH */
    const char *const *environment; /* NULL to inherit the environment */
    const char *folder;             /* the working directory; NULL to inherit it */
    int fds[3];                     /* standard input, output and error; -1 to inherit one */
    GSpawnChildSetupFunc prepare;   /* runs in the child before the exec; or NULL */
    void *context;
};

/*
 * Starts a helper in its own process group, so that signals from the terminal reach only this process. The
 * helper is killed when the calling thread ends.
 */
bool child_start(struct child *child, const struct child_plan *plan, GError **error);

/*
 * Forks a child that runs `prepare`, waits for child_release, and then executes the user's COMMAND. Call this
 * before opening any file, so that COMMAND inherits only the descriptors that this process inherited. COMMAND
 * shares the terminal; child_poll and child_wait forward stop signals to it. `spare_stdout` redirects its
 * standard output to standard error.
 */
bool child_hold(struct child *child, char **argv, bool spare_stdout, bool (*prepare)(GError **error),
                GError **error);
void child_release(struct child *child);

/* The next three functions do nothing if there is no child. */

/* Reaps the child without blocking. Returns true if the child has just ended. */
bool child_poll(struct child *child);
/* Waits for the child to end. A child that was never released ends without executing COMMAND. */
void child_wait(struct child *child);
/* Signals a COMMAND, or a helper's whole process group. */
void child_signal(const struct child *child, int number);

/*
 * Returns the exit status as a shell would: 128 plus a fatal signal, 126 if COMMAND could not be executed,
 * and 127 if it was not found.
 */
int child_exit_status(const struct child *child);

#endif
