/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What responder.c, client_exit.c and the client's cases share. */
#ifndef RDM1_LINK_CONFORM_RESPONDER_STATE_H
#define RDM1_LINK_CONFORM_RESPONDER_STATE_H

#include "link/endpoint/socket/link.h"

/* Whether the case has given the client a reason to give up and exit with an error. */
enum provocation {
    UNPROVOKED,
    PROVOKED,        /* by a bad reply, an error, or a first reply that is held back */
    GOOD_REPLY_SENT, /* after a provocation, and the client has not called since */
};

struct responder {
    struct link listener;
    struct stderr_relay *stderr_relay; /* NULL without a command */
    enum provocation provocation;
};

#endif
