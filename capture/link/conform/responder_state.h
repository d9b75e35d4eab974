/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The responder's state, shared by responder.c, client_exit.c and client_cases.c. */
#ifndef RDM1_LINK_CONFORM_RESPONDER_STATE_H
#define RDM1_LINK_CONFORM_RESPONDER_STATE_H

#include "link/endpoint/socket/link.h"

/* Records whether the case has given the client a reason to exit with an error. */
enum provocation {
    UNPROVOKED,
    PROVOKED,         /* by an invalid reply, an RDMA_ERROR, or a delayed first reply */
    VALID_REPLY_SENT, /* a valid reply followed the provocation, and the client has not sent a call since */
};

struct responder {
    struct link listener;
    struct stderr_relay *stderr_relay; /* NULL without a COMMAND */
    enum provocation provocation;
};

#endif
