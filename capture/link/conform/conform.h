/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1link conform: selects the cases, runs them, and writes the report. */
#ifndef RDM1_LINK_CONFORM_CONFORM_H
#define RDM1_LINK_CONFORM_CONFORM_H

#include "link/commands/run.h"

/* Runs or lists the cases, and returns the exit status. */
int conform_run(struct run *run);

#endif
