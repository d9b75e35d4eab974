/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The COMMAND that starts a client or a server, with all that it starts in turn. */
#ifndef RDM1_LINK_CONFORM_PROCESS_GROUP_H
#define RDM1_LINK_CONFORM_PROCESS_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

struct process_group {
    pid_t id;    /* 0 once no process of the group is left */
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
bool process_group_start(struct process_group *group, char **argv, const char *address, int stderr_fd);
/* Notes which processes have ended, without waiting. */
void process_group_poll(struct process_group *group);
/* Whether the command, or else a process that it left in the background, has ended with a failure. */
bool process_group_failed(const struct process_group *group);
/* Whether that failure was a signal, directly or as a shell reports one. */
bool process_group_crashed(const struct process_group *group);
/* That failure in words, or else that the command exited with status 0, in a new string. */
char *process_group_describe_end(const struct process_group *group);
/* Sends SIGTERM to the process group, and SIGKILL to the processes that are left after `grace_ms`. */
void process_group_end(struct process_group *group, int grace_ms);

#endif
