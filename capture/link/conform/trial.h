/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a case acts on: an endpoint with one connection at a time, and the case's outcome so far. Once the
 * case has failed, later results do not replace that failure.
 */
#ifndef RDM1_LINK_CONFORM_TRIAL_H
#define RDM1_LINK_CONFORM_TRIAL_H

#include "analyser.h"
#include "case.h"
#include "link/commands/peer.h"

enum event {
    EVENT_MESSAGE,
    EVENT_SILENCE,
    EVENT_CLOSE,
    EVENT_END, /* the case is over (see trial_is_over), so nothing more need be read */
};

struct trial {
    struct run *run;
    struct endpoint *endpoint;
    struct analyser analyser;
    unsigned connections;
    int quiet_ms;     /* how long a peer must send nothing to count as silent */
    char *stop;       /* why the remaining cases are skipped, or NULL */
    bool aborted;     /* `stop` also applies to the case that is running, which could not be judged */
    bool cleaning_up; /* the cases are done, and an interrupt no longer ends a wait */
    struct outcome outcome;
    char *command_summary; /* how the server's command ended, for the report; or NULL */

    /* The latest message that was sent, and the latest event. */
    const char *sent;
    uint32_t sent_frame, received_frame;
    struct arrival arrival;
    char received[400];
    int64_t received_at;

    /* The state of conform's own end: the first when it tests a server, the second when it tests a client. */
    struct requester *requester;
    struct responder *responder;
};

/* Starts to judge and record the connection that the endpoint has just opened. */
void trial_attach(struct trial *trial);
void trial_close(struct trial *trial);

/*
 * `what` describes the step for the report, and must be static or interned. With NULL the report uses the
 * case's own description. If the peer has closed the connection, the next event shows that.
 */
void trial_send(struct trial *trial, const char *what, GByteArray *const *messages, size_t count);
void trial_send_draft(struct trial *trial, const char *what, struct draft *draft);
/* As endpoint_send_bytes. */
void trial_send_bytes(struct trial *trial, const char *what, const uint8_t *bytes, size_t size,
                      const GByteArray *completed);
void trial_pause(struct trial *trial, int ms);
/* The case fails on an error finding, on bytes that are not a frame, and on a broken connection. */
enum event trial_next(struct trial *trial, int64_t deadline);

/* Sets the result, and describes what was received. */
void trial_conclude(struct trial *trial, enum result result, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Passes or fails the case on the latest event. Returns false if the case is over. */
bool trial_require(struct trial *trial, bool right);
/* Ends the run without a verdict, for a reason that is not the peer's fault. */
void trial_abort(struct trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives the outcome to the caller, and starts an empty one. */
struct outcome trial_take_outcome(struct trial *trial);
/* Frees the outcome's texts, and leaves it empty. */
void outcome_clear(struct outcome *outcome);
/* Adds a later event to what was received. */
void outcome_append(struct outcome *outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The deadlines for an answer, and for silence, counted from now. */
int64_t trial_timeout(const struct trial *trial);
int64_t trial_quiet(const struct trial *trial);
int trial_quiet_ms(const struct trial *trial);

/* Whether the case has failed, the run was aborted, or the user has interrupted it. */
bool trial_is_over(const struct trial *trial);

static inline bool trial_failed(const struct trial *trial)
{
    return trial->outcome.result == RESULT_FAIL;
}

#endif
