/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of a command. Its threads only read it. */
#ifndef RDM1_LINK_RUN_H
#define RDM1_LINK_RUN_H

#include <stdio.h>

#include "link/endpoint/socket/recording.h"
#include "options.h"

struct run {
    struct options options;
    int64_t connect_deadline;    /* the first connection shares it with the lookup of its name */
    GArray *local, *remote;      /* of union link_address; NULL without --listen or --connect */
    struct recording *recording; /* NULL without -w */
    FILE *report;
};

/* Resolves the options' addresses, and makes signals ask for a stop. Says why it fails. */
bool run_prepare(struct run *run);
/* Opens the file of -w, once there is something to record. Says why it fails. */
bool run_record(struct run *run);
/* False, and says why, when the recording is incomplete. */
bool run_close_recording(struct run *run);
/* Frees the run. False, and says why, when not all of its output was written. */
bool run_finish(struct run *run);

#endif
