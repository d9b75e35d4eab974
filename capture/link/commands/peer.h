/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Connecting to a peer and receiving from it, with the messages that the commands print about it. */
#ifndef RDM1_LINK_COMMANDS_PEER_H
#define RDM1_LINK_COMMANDS_PEER_H

#include "link/rpc/rpcrdma.h"
#include "run.h"

/* Keeps trying until the deadline while nothing listens. Prints why it fails. */
bool peer_connect(struct endpoint *endpoint, const struct run *run, int64_t deadline);
enum link_result peer_receive(struct endpoint *endpoint, struct arrival *arrival, int timeout_ms);
/* Why a wait for a reply has ended with this result, in a new string. */
char *peer_explain_wait(const struct endpoint *endpoint, enum link_result result, int timeout_ms);

/*
 * Prints a message after the peer's address, but only the first few times, so that no peer can flood the log.
 */
void peer_complain(struct endpoint *endpoint, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Whether a send or receive that failed has cost only one datagram. If so, it prints why. */
bool peer_lost_datagram(struct endpoint *endpoint, enum link_result result);
/* Prints why the connection ends, unless the peer closed it between two messages. */
void peer_explain_end(struct connection *connection, enum link_result result);
/* Prints that a faulty answer was discarded, which leaves its call pending. */
void peer_discard(struct endpoint *endpoint, const struct arrival *arrival);
/* As rpcrdma_answer, and prints why a message is dropped or refused. */
GByteArray *peer_answer(struct endpoint *endpoint, const struct arrival *arrival, uint32_t grant);

#endif
