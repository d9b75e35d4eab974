/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The COMMAND that starts a client or a server, with all that it starts in turn. */
#ifndef RDM1_LINK_CONFORM_CHILD_H
#define RDM1_LINK_CONFORM_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child {
    pid_t group; /* 0 once no process of the group is left */
    bool exited; /* the command's own process has ended */
    /*
     * Wait statuses: the command's, and the first failure among the processes that it left in the background.
     */
    int status, orphan_status;
};

/*
 * Starts the command, with `address` in $RDM1_ADDRESS. Its standard output goes to conform's standard error,
 * and its standard error to `stderr_fd`. Prints why it fails.
 */
bool child_start(struct child *child, char **argv, const char *address, int stderr_fd);
/* Notes which processes have ended, without waiting. */
void child_poll(struct child *child);
/* Whether the command, or else a process that it left in the background, has ended with a failure. */
bool child_failed(const struct child *child);
/* Whether that failure was a signal, directly or as a shell reports one. */
bool child_crashed(const struct child *child);
/* That failure in words, or else that the command exited with status 0, in a new string. */
char *child_describe_end(const struct child *child);
/* Sends SIGTERM to the process group, and SIGKILL to the processes that are left after `grace_ms`. */
void child_end(struct child *child, int grace_ms);

#endif
