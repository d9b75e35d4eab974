/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the COMMAND that starts a client or a server, in a process group that holds all its descendants. */
#ifndef RDM1_LINK_CONFORM_PROCESS_GROUP_H
#define RDM1_LINK_CONFORM_PROCESS_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

struct process_group {
    pid_t id;    /* 0 once no process of the group is left */
    bool exited; /* COMMAND's own process has ended */
    /* The wait status of COMMAND, and of the first of its background processes that failed. */
    int status, orphan_status;
};

/*
 * Starts COMMAND, with `address` in $RDM1_ADDRESS. Its standard output goes to conform's standard error, and
 * its standard error to `stderr_fd`. On failure it prints the reason.
 */
bool process_group_start(struct process_group *group, char **argv, const char *address, int stderr_fd);
/* Reaps the processes that have ended, without blocking. */
void process_group_poll(struct process_group *group);
/* Returns true if COMMAND, or a background process that it left behind, has ended with a failure. */
bool process_group_failed(const struct process_group *group);
/*
 * Returns true if the failed process was killed by a signal, directly or according to a shell's exit status.
 */
bool process_group_crashed(const struct process_group *group);
/* Describes in a new string how the failed process ended, or else that COMMAND exited with status 0. */
char *process_group_describe_end(const struct process_group *group);
/* Sends SIGTERM to the process group, and SIGKILL to the processes that are left after `grace_ms`. */
void process_group_end(struct process_group *group, int grace_ms);

#endif
