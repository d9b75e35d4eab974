/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of one run of an rdm1link command. The threads that serve connections only read this struct. */
#ifndef RDM1_LINK_RUN_H
#define RDM1_LINK_RUN_H

#include <stdio.h>

#include "link/endpoint/socket/connection.h"
#include "link/endpoint/socket/recording.h"
#include "options.h"

struct run {
    struct options options;
    int64_t connect_deadline;    /* for the name lookup and the first connection together */
    GArray *local, *remote;      /* of union link_address; NULL without --listen or --connect */
    struct recording *recording; /* NULL without -w */
    FILE *report;
    int stop_fd; /* readable once a stop was requested */
};

/*
 * Resolves the addresses in the options, and installs the signal handlers. On failure it prints the reason.
 */
bool run_prepare(struct run *run);
const struct endpoint_ops *run_endpoint_ops(const struct run *run);
/* Returns a new string that says why this host cannot open the run's kind of endpoint, or NULL if it can. */
char *run_unavailable_reason(const struct run *run);
/* Returns the endpoint configuration for SIDE_LISTEN or SIDE_CONNECT. */
struct endpoint_config run_endpoint_config(const struct run *run, unsigned side);
/*
 * Opens the file of -w. Call it only once there is a connection to record. On failure it prints the reason.
 */
bool run_record(struct run *run);
/* Closes the file of -w. Returns false, and prints why, if the recording is incomplete. */
bool run_close_recording(struct run *run);
/* Frees the run. Returns false, and prints why, when not all of its output was written. */
bool run_finish(struct run *run);

#endif
