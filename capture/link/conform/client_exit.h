/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides how the exit status of the client's COMMAND affects a case's outcome. */
#ifndef RDM1_LINK_CONFORM_CLIENT_EXIT_H
#define RDM1_LINK_CONFORM_CLIENT_EXIT_H

#include "process_group.h"
#include "trial.h"

/*
 * Call both functions while the connection is still open and before COMMAND is signalled: a failure that
 * follows conform's own close or signal is not the client's fault.
 */

/* Call this after a case. It gives a client that is about to exit the time to do so. */
void client_exit_await(struct trial *trial, struct process_group *group);
/*
 * If COMMAND has failed, adds that to the outcome. The case then fails, unless it gave the client a reason to
 * exit.
 */
void client_exit_judge(struct trial *trial, const struct process_group *group, struct outcome *outcome);

#endif
