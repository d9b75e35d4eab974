/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The context in which a case runs: an endpoint with one connection at a time, and the case's outcome so far.
 * Once the case has failed, later results do not replace that failure.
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
    EVENT_END, /* the case is over (see trial_is_over), so nothing more needs to be read */
};

struct trial {
    struct run *run;
    struct endpoint *endpoint;
    struct analyser analyser;
    unsigned connections;
    int quiet_ms;     /* how long a peer must send nothing to count as silent */
    char *stop;       /* why the remaining cases are skipped, or NULL */
    bool aborted;     /* the running case could not be judged either, for the reason in `stop` */
    bool cleaning_up; /* the cases are done, and an interrupt no longer ends a wait */
    struct outcome outcome;
    char *command_summary; /* how the server's COMMAND ended, for the report; or NULL */

    /* The latest message that was sent, and the latest event. */
    const char *sent;
    uint32_t sent_frame, received_frame;
    struct arrival arrival;
    char received[400];
    int64_t received_at;

    /* `requester` is set when conform tests a server, and `responder` when it tests a client. */
    struct requester *requester;
    struct responder *responder;
};

/* Starts to analyse and record the connection that the endpoint has just opened. */
void trial_attach(struct trial *trial);
void trial_close(struct trial *trial);

/*
 * Sends messages. `what` describes the step for the report, and must be static or interned; with NULL the
 * report uses the case's own description. If the peer has closed the connection, the next event shows that.
 */
void trial_send(struct trial *trial, const char *what, GByteArray *const *messages, size_t count);
void trial_send_draft(struct trial *trial, const char *what, struct draft *draft);
/* Like trial_send, for the arguments of endpoint_send_bytes. */
void trial_send_bytes(struct trial *trial, const char *what, const uint8_t *bytes, size_t size,
                      const GByteArray *completed);
void trial_pause(struct trial *trial, int ms);
/*
 * Waits for the next event. An error finding, bytes that are not an RDM1 frame, or a broken connection fail
 * the case.
 */
enum event trial_next(struct trial *trial, int64_t deadline);

/* Sets the case's result. The formatted text describes the peer's reaction. */
void trial_conclude(struct trial *trial, enum result result, const char *format, ...) G_GNUC_PRINTF(3, 4);
/*
 * Passes the case if `right`, and otherwise fails it, with the latest event as the text. Returns false if the
 * case is over.
 */
bool trial_require(struct trial *trial, bool right);
/* Ends the run without a verdict, for a reason that is not the peer's fault. */
void trial_abort(struct trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives the outcome to the caller, and starts an empty one. */
struct outcome trial_take_outcome(struct trial *trial);
/* Frees the outcome's strings, and leaves it empty. */
void outcome_clear(struct outcome *outcome);
/* Appends the description of a later event to outcome->received. */
void outcome_append(struct outcome *outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The deadlines for an answer, and for silence, counted from now. */
int64_t trial_timeout(const struct trial *trial);
int64_t trial_quiet(const struct trial *trial);
int trial_quiet_ms(const struct trial *trial);

/* Returns true if the case has failed, the run was aborted, or the user has interrupted the run. */
bool trial_is_over(const struct trial *trial);

static inline bool trial_failed(const struct trial *trial)
{
    return trial->outcome.result == RESULT_FAIL;
}

#endif
