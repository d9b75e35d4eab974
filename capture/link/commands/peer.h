/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Connects to a peer and receives its messages, and prints the commands' diagnostics about that peer. */
#ifndef RDM1_LINK_COMMANDS_PEER_H
#define RDM1_LINK_COMMANDS_PEER_H

#include "link/rpc/rpcrdma.h"
#include "run.h"

/* Connects, and retries until the deadline while nothing listens. On failure it prints the reason. */
bool peer_connect(struct endpoint *endpoint, const struct run *run, int64_t deadline);
enum link_result peer_receive(struct endpoint *endpoint, struct arrival *arrival, int timeout_ms);
/* Returns a new string that says why the wait for a reply ended with `result`. */
char *peer_explain_wait(const struct endpoint *endpoint, enum link_result result, int timeout_ms);

/*
 * Prints a message prefixed with the peer's address. Only the first few messages about each peer are printed,
 * so that a peer cannot flood the log.
 */
void peer_warn(struct endpoint *endpoint, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns true, and prints the reason, if the failed send or receive lost only one UDP datagram. */
bool peer_lost_datagram(struct endpoint *endpoint, enum link_result result);
/* Prints why the connection ends, unless the peer closed it between two messages. */
void peer_explain_end(struct connection *connection, enum link_result result);
/* Prints that an invalid answer was discarded. The answer's call stays pending. */
void peer_discard(struct endpoint *endpoint, const struct arrival *arrival);
/* Returns the result of rpcrdma_answer, and prints the reason if the message is dropped or refused. */
GByteArray *peer_answer(struct endpoint *endpoint, const struct arrival *arrival, uint32_t grant);

#endif
