/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of a command. The threads that serve connections only read this struct. */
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

/* Resolves the options' addresses, and makes signals request a stop. Prints why it fails. */
bool run_prepare(struct run *run);
const struct endpoint_ops *run_endpoint_ops(const struct run *run);
/* A new sentence about what this host lacks for the run's kind of endpoint, or NULL. */
char *run_lacks(const struct run *run);
/* The kind of endpoint, its addresses and its limits, for SIDE_LISTEN or SIDE_CONNECT. */
struct endpoint_config run_endpoint_config(const struct run *run, unsigned side);
/* Opens the file of -w; call it once there is something to record. Prints why it fails. */
bool run_record(struct run *run);
/* Returns false, and prints why, when the recording is incomplete. */
bool run_close_recording(struct run *run);
/* Frees the run. Returns false, and prints why, when not all of its output was written. */
bool run_finish(struct run *run);

#endif
