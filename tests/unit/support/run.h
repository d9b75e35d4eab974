/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The engine's run over the capture, with all that it told. */
#ifndef RDM1_TESTS_RUN_H
#define RDM1_TESTS_RUN_H

#include "core/engine.h"
#include "core/report/report.h"
#include "peers.h"

/* For the runs that begin from now on. */
extern struct rdm1_options options;
extern struct rdm1_policy policy;

struct told_whole {
    uint32_t send_frame, frame, length;
    GBytes *bytes;
    GArray *frames;
};

struct run {
    struct rdm1_engine *engine;
    struct rdm1_report *report;
    uint32_t fed;
    /* Only a run that is `observed`, as the plugin's is, fills these in. */
    GArray *wholes;                         /* of struct told_whole */
    GArray *transfers;                      /* of struct rdm1_transfer_info, without their pointers */
    GArray *messages;                       /* of struct rdm1_message_info, likewise */
    GHashTable *members, *xids;             /* by frame */
    uint64_t parts[RDM1_PART_REPEATED + 1]; /* bytes of each kind */
    uint32_t private_data_count;
};

/* An empty capture, and the default options. */
void start_afresh(void);

struct run *run_start(bool observed);
/* Feeds the packets that it has not had yet; with `forget`, the capture then drops them. */
void run_feed(struct run *run, bool forget);
struct run *run_finish(struct run *run);
/* Feeds what `step` sends for each number from `from` up to `end`, and keeps none of it. */
void run_steps(struct run *run, struct peers *p, uint32_t from, uint32_t end,
               void (*step)(struct peers *p, uint32_t n));

const char *json_of(const struct rdm1_report *report);
/* CLIENT or SERVER. */
int peer_of(const struct rdm1_connection *connection, int side);
/* The number of the connection that the packet was said to belong to, or 0. */
uint32_t connection_of_frame(const struct run *run, uint32_t frame);
/* Likewise the XID of its exchange. */
uint32_t xid_of_frame(const struct run *run, uint32_t frame);

#endif
