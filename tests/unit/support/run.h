/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the engine over the test's capture, and records its callbacks. */
#ifndef RDM1_TESTS_RUN_H
#define RDM1_TESTS_RUN_H

#include "core/engine.h"
#include "core/report/report.h"
#include "peers.h"

/* Settings for the runs that start from now on. */
extern struct rdm1_options options;
extern struct rdm1_policy policy;

struct recorded_whole {
    uint32_t send_frame, frame, length;
    GBytes *bytes;
    GArray *frames;
};

struct run {
    struct rdm1_engine *engine;
    struct rdm1_report *report;
    uint32_t fed;
    uint32_t earlier; /* frames that the engine is to count before the first */
    /* These are filled in only if the run has an observer, as the plugin's has. */
    GArray *wholes;             /* of struct recorded_whole */
    GArray *transfers;          /* of struct rdm1_transfer_info, whose pointers are no longer valid */
    GArray *messages;           /* of struct rdm1_message_info, likewise */
    GHashTable *members, *xids; /* by frame */
    uint64_t parts[RDM1_PART_REPEATED + 1]; /* bytes of each kind */
    uint32_t private_data_count;
};

/* Empties the capture and restores the default options. */
void start_afresh(void);

struct run *run_start(bool observed);
/* Feeds the packets that the engine has not had yet. With `forget`, the capture then frees them. */
void run_feed(struct run *run, bool forget);
struct run *run_finish(struct run *run);
/* Calls `step` for each number from `from` up to `end`, feeding and freeing its packets each time. */
void run_steps(struct run *run, struct peers *p, uint32_t from, uint32_t end,
               void (*step)(struct peers *p, uint32_t n));

const char *json_of(const struct rdm1_report *report);
/* Returns CLIENT or SERVER. */
int peer_of(const struct rdm1_connection *connection, int side);
/* Returns the ID of the connection that the engine assigned the packet to, or 0. */
uint32_t connection_of_frame(const struct run *run, uint32_t frame);
/* Returns the XID of the exchange that the engine assigned the packet to, or 0. */
uint32_t xid_of_frame(const struct run *run, uint32_t frame);

#endif
