/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the exit status of the client's command means for a case. */
#ifndef RDM1_LINK_CONFORM_CLIENT_EXIT_H
#define RDM1_LINK_CONFORM_CLIENT_EXIT_H

#include "process_group.h"
#include "trial.h"

/*
 * Call both functions while the connection is still open, and before the command is ended: a failure that
 * follows conform's own close or signal is not the client's fault.
 */

/* After a case: gives a client that is about to exit by itself the time to do so. */
void client_exit_await(struct trial *trial, struct process_group *group);
/*
 * Adds the command's failure, if there is one, to the outcome. The case fails unless it provoked that
 * failure.
 */
void client_exit_judge(struct trial *trial, const struct process_group *group, struct outcome *outcome);

#endif
