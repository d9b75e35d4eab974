/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The flight recorder of --on-trouble: it analyses a source's packets, holds an excerpt of them in fixed
 * memory, and says when trouble has come and been recorded for long enough. It does no I/O.
 */
#ifndef RDM1_RECORD_FLIGHT_H
#define RDM1_RECORD_FLIGHT_H

#include "core/report/report.h"
#include "file/source.h"

struct flight_settings {
    size_t memory;
    int64_t after_ns;
    uint32_t stall_ms;
    struct rdm1_policy policy;
};

enum flight_state {
    FLIGHT_WATCHING,
    FLIGHT_TRIGGERED, /* it goes back to watching if the findings are withdrawn */
    FLIGHT_COMPLETE,
};

struct flight *flight_new(const struct flight_settings *settings);
void flight_free(struct flight *flight);

/* Takes each item of a source that has one interface, and gives statistics several times a second. */
enum flight_state flight_take(struct flight *flight, struct source *source, enum source_item item);
/* A trigger that no finding has caused. */
void flight_trigger(struct flight *flight);
/* The rule of the finding that triggered it, or RULE_COUNT. */
enum rdm1_rule_id flight_trigger_rule(const struct flight *flight);

/* The reports belong to the flight recorder. */
struct flight_result {
    const struct rdm1_report *whole, *excerpt; /* on all that was seen, and on the packets that are held */
    uint64_t packets;                          /* that are held */
};

/* Ends the analysis. The flight takes nothing after this. */
struct flight_result flight_finish(struct flight *flight);
/* After that, the packets that are held and their statistics. The source gives no blocks. */
struct source *flight_replay(struct flight *flight);

#endif
