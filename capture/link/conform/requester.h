/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * conform's requester, which tests a server: it opens connections, sends calls and classifies the reactions.
 */
#ifndef RDM1_LINK_CONFORM_REQUESTER_H
#define RDM1_LINK_CONFORM_REQUESTER_H

#include "trial.h"

enum {
    /* The credits that each call asks for, and the most calls that are in flight at once. */
    REQUESTED_CREDITS = 32
};

struct requester {
    uint32_t next_xid;
    uint32_t grant;                         /* the credit grant in the reply to the connection's first call */
    enum rdm1_rpc_status first_call_status; /* the RPC status of that reply */
    struct server_command *command;         /* NULL without a COMMAND */
    struct export_directory *export_directory; /* NULL until a case has used --export */
};

/* A server's reaction to a message, as bit flags. Each case gives the set of reactions that pass. */
enum reaction {
    GOT_REPLY = 1 << 0, /* with any RPC status */
    GOT_GARBAGE_ARGS = 1 << 1,
    GOT_RDMA_MSG = 1 << 2, /* with any payload, even one that is not an RPC reply */
    GOT_LONG_REPLY = 1 << 3,
    GOT_ERR_CHUNK = 1 << 4,
    GOT_ERR_VERS = 1 << 5,
    GOT_CLOSE = 1 << 6,
    GOT_SILENCE = 1 << 7,
    GOT_ANY_REPLY = GOT_REPLY | GOT_LONG_REPLY,
    GOT_REFUSAL = GOT_ERR_CHUNK | GOT_GARBAGE_ARGS | GOT_CLOSE,
};

/*
 * The callbacks of server_suite. Each case starts on a connection on which one valid call has been answered.
 */
void requester_begin(struct trial *trial);
struct outcome requester_test(struct trial *trial, const struct test_case *test);
void requester_end(struct trial *trial);
/*
 * Calls `clean_up` on a new connection after the last case, even if the run was interrupted or aborted. A
 * failure in `clean_up` does not change the verdict.
 */
void requester_clean_up(struct trial *trial, void (*clean_up)(struct trial *trial));

/* Each returns a valid NULL call: the first with `xid` and padded to `size`, the second with the next XID. */
struct draft requester_call_as(const struct trial *trial, uint32_t xid, size_t size);
struct draft requester_call(struct trial *trial);

/*
 * Returns the server's next reaction, or 0 if no value of enum reaction fits. Backchannel calls (RFC 8167)
 * are ignored.
 */
unsigned requester_await(struct trial *trial, int64_t deadline);
/*
 * These three return the reaction if it is among `passing` and has the call's XID; otherwise they fail the
 * case and return 0. requester_expect first waits for the reaction, and requester_ask also sends the call.
 */
unsigned requester_judge(struct trial *trial, unsigned got, uint32_t xid, unsigned passing);
unsigned requester_expect(struct trial *trial, uint32_t xid, unsigned passing);
unsigned requester_ask(struct trial *trial, const char *what, struct draft *draft, unsigned passing);

/* Closes the connection without judging the server's further messages. */
void requester_abandon(struct trial *trial);
/* Opens a new connection for the next step of a case. Returns false when the case is over. */
bool requester_reconnect(struct trial *trial);

#endif
