/* SPDX-License-Identifier: GPL-2.0-or-later */
/* conform's responder, which tests a client: it accepts connections, receives calls and answers them. */
#ifndef RDM1_LINK_CONFORM_RESPONDER_H
#define RDM1_LINK_CONFORM_RESPONDER_H

#include "responder_state.h"
#include "trial.h"

/* A call from the client, kept so that it can be answered later. */
typedef struct call {
    uint32_t xid;
    struct offer *offer;
    GByteArray *answer; /* the answer that rdm1link serve would send */
} client_call;

void call_clear(struct call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(client_call, call_clear)

/* The callbacks of client_suite. Each case starts on a connection from which nothing has been read. */
void responder_begin(struct trial *trial);
struct outcome responder_test(struct trial *trial, const struct test_case *test);
void responder_end(struct trial *trial);

/*
 * Waits for the client's next call, which replaces *call on EVENT_MESSAGE. Any other message fails the case.
 */
enum event responder_next(struct trial *trial, int64_t deadline, struct call *call);
/*
 * Like responder_next, with --timeout as the deadline. If no call arrives, skips the case and returns false.
 */
bool responder_need(struct trial *trial, struct call *call);
void responder_answer(struct trial *trial, const char *what, const struct call *call, uint32_t grant);

#endif
