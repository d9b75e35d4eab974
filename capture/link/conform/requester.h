/* SPDX-License-Identifier: GPL-2.0-or-later */
/* conform's own end when it tests a server: connections, calls, and the reactions to them. */
#ifndef RDM1_LINK_CONFORM_REQUESTER_H
#define RDM1_LINK_CONFORM_REQUESTER_H

#include "trial.h"

enum {
    /* What a call asks for, and the most that are sent at once. */
    REQUESTED_CREDITS = 32
};

/* What a server did. A case gives the set of those that pass. */
enum reaction {
    GOT_REPLY = 1 << 0, /* with any RPC status */
    GOT_GARBAGE_ARGS = 1 << 1,
    GOT_RDMA_MSG = 1 << 2, /* whatever is inside */
    GOT_LONG_REPLY = 1 << 3,
    GOT_ERR_CHUNK = 1 << 4,
    GOT_ERR_VERS = 1 << 5,
    GOT_CLOSE = 1 << 6,
    GOT_SILENCE = 1 << 7,
    GOT_REFUSAL = GOT_ERR_CHUNK | GOT_GARBAGE_ARGS | GOT_CLOSE,
};

/* The functions of server_suite. A case starts on a connection on which a healthy call was answered. */
void requester_begin(struct trial *trial);
struct outcome requester_test(struct trial *trial, const struct test_case *test);
void requester_end(struct trial *trial);

/* A healthy call with this XID, or with the next. */
struct draft requester_call_as(const struct trial *trial, uint32_t xid, size_t size);
struct draft requester_call(struct trial *trial);

/* The server's next reaction: 0 when it is none of those above. Its own calls (RFC 8167) are passed over. */
unsigned requester_await(struct trial *trial, int64_t deadline);
/* Each fails the case unless the reaction is among `passing` and has that XID, and returns it or else 0. */
unsigned requester_expect(struct trial *trial, uint32_t xid, unsigned passing);
unsigned requester_ask(struct trial *trial, const char *what, struct draft *draft, unsigned passing);

/* Closes the connection without judging what still comes. */
void requester_abandon(struct trial *trial);
/* For the next step of a case. False when the case has failed. */
bool requester_reconnect(struct trial *trial);

#endif
