/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The faults of ping --fault: the findings that a requester can provoke, indexed by rule. */
#ifndef RDM1_LINK_FAULT_TABLE_H
#define RDM1_LINK_FAULT_TABLE_H

#include "link/rpc/draft.h"

struct fault {
    const char *what; /* a description of the message; NULL if no requester can provoke this finding */
    enum {
        THEN_ANSWER,  /* a responder answers each of the fault's calls */
        THEN_SILENCE, /* a responder discards the message */
        THEN_BROKEN,  /* a TCP stream cannot be parsed after the fault */
        THEN_CLOSE,   /* closing the connection is part of the fault */
        THEN_RESET,   /* a reset is part of the fault, since after a FIN the server could still answer */
    } then;
    enum rdm1_encoding only_in; /* the encoding that the fault needs; RDM1_UNSETTLED if either will do */
    bool needs_stream;
};

extern const struct fault faults[RULE_COUNT];

/* Prints a line for each fault, for --list-faults. */
void fault_list(void);

#endif
