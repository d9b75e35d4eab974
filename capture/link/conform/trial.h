/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the cases act on: one connection at a time, and the outcome so far. The first failure stands. */
#ifndef RDM1_LINK_CONFORM_TRIAL_H
#define RDM1_LINK_CONFORM_TRIAL_H

#include "analyser.h"
#include "case.h"

enum event {
    EVENT_MESSAGE,
    EVENT_SILENCE,
    EVENT_CLOSE,
    EVENT_END, /* the case has failed or the run was interrupted, so nothing more need be read */
};

/* Whether the case has given the client a reason to give up and exit with an error. */
enum provocation {
    UNPROVOKED,
    PROVOKED,        /* by a bad reply, an error, or a first reply that is held back */
    GOOD_REPLY_SENT, /* after a provocation, and the client has not called since */
};

struct trial {
    struct run *run;
    struct connection connection;
    struct analyser analyser;
    unsigned connections;
    int quiet_ms; /* how long a peer must send nothing to count as silent */
    char *stop;   /* why the remaining cases are skipped, or NULL */
    struct outcome outcome;

    /* The latest message that was sent, and the latest event. */
    const char *sent;
    uint32_t sent_frame, received_frame;
    struct arrival arrival;
    char received[400];
    int64_t received_at;

    /* With a server. */
    uint32_t next_xid, grant;
    /* With a client. */
    struct link listener;
    struct stderr_relay *stderr_relay; /* NULL without a command */
    enum provocation provocation;
};

/* Attach once trial->connection is open. trial_close is needed whether or not it opened. */
void trial_attach(struct trial *trial);
void trial_close(struct trial *trial);

/* `what` names the step, or is NULL for the case's own words. A closed peer shows in the next event. */
void trial_send(struct trial *trial, const char *what, const uint8_t *bytes, size_t size);
void trial_send_draft(struct trial *trial, const char *what, struct draft *draft);
void trial_pause(struct trial *trial, int ms);
/* An error finding fails the case, and so do bytes that are no frame. */
enum event trial_next(struct trial *trial, int64_t deadline);

/* Sets the result, and describes what was received. */
void trial_conclude(struct trial *trial, enum result result, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Passes or fails on the latest event. True while the case has not failed. */
bool trial_require(struct trial *trial, bool right);
/* Hands the outcome over, and starts the next. */
struct outcome trial_take_outcome(struct trial *trial);
void outcome_clear(struct outcome *outcome);
/* Adds a later event to what was received. */
void outcome_append(struct outcome *outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);

int64_t trial_timeout(const struct trial *trial);
int trial_quiet_ms(const struct trial *trial);
int64_t trial_quiet(const struct trial *trial);

static inline bool trial_failed(const struct trial *trial)
{
    return trial->outcome.result == RESULT_FAIL;
}

#endif
