/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The results of connecting, sending and receiving, for every kind of endpoint. */
#ifndef RDM1_LINK_ENDPOINT_RESULT_H
#define RDM1_LINK_ENDPOINT_RESULT_H

enum link_result {
    LINK_OK,
    LINK_TIMEOUT,    /* nothing was lost, and no byte of the message was sent: try again */
    LINK_UNFINISHED, /* a send timed out inside an RDM1 frame: the link keeps the rest, and sends it first */
    LINK_PEER_GONE,  /* the peer has closed the connection, or does not listen */
    LINK_BAD_FRAME,  /* the datagram is dropped; a stream returns this result from now on */
    LINK_TOO_LARGE,  /* on a receive, like LINK_BAD_FRAME; on a send, no byte was sent */
    LINK_BROKEN, /* RDMA only: set-up has failed, or the peer has put the queue pair into the error state */
    LINK_CANCELLED,
    LINK_INVALID, /* an invalid argument, or a link that is not open */
    LINK_FAILED,  /* a local system call has failed, which is not the peer's fault */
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
