/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The results of connecting, sending and receiving, for every kind of endpoint. */
#ifndef RDM1_LINK_ENDPOINT_RESULT_H
#define RDM1_LINK_ENDPOINT_RESULT_H

enum link_result {
    LINK_OK,
    LINK_TIMEOUT,    /* nothing was lost, and no byte of a message to send was taken: call again */
    LINK_UNFINISHED, /* a send timed out in mid-frame: the link keeps the rest, and sends it first */
    LINK_PEER_GONE,  /* the peer has closed the connection, or does not listen */
    LINK_BAD_FRAME,  /* a datagram is dropped; a stream gives this result from now on */
    LINK_TOO_LARGE,  /* on receipt, as LINK_BAD_FRAME; on a send, no byte was taken */
    LINK_BROKEN, /* RDMA only: set-up has failed, or the peer has put the queue pair into the error state */
    LINK_CANCELLED,
    LINK_INVALID, /* a wrong argument, or a link that is not open */
    LINK_FAILED,  /* a call on this host has failed, which is not the peer's fault */
};

static inline const char *link_result_text(enum link_result result)
{
    static const char *const texts[] = {
        [LINK_OK] = "success",
        [LINK_TIMEOUT] = "timed out",
        [LINK_UNFINISHED] = "timed out inside a frame",
        [LINK_PEER_GONE] = "the peer is gone",
        [LINK_BAD_FRAME] = "bytes that are not an RDM1 frame",
        [LINK_TOO_LARGE] = "frame too large",
        [LINK_BROKEN] = "the connection is broken",
        [LINK_CANCELLED] = "interrupted",
        [LINK_INVALID] = "invalid argument",
        [LINK_FAILED] = "a system call failed",
    };

    return result <= LINK_FAILED ? texts[result] : "unknown result";
}

#endif
