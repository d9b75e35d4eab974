/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The findings that a requester can cause on purpose, by their rule. */
#ifndef RDM1_LINK_FAULT_TABLE_H
#define RDM1_LINK_FAULT_TABLE_H

#include "link/rpc/draft.h"

struct fault {
    const char *what; /* NULL: no requester can cause this finding */
    enum {
        THEN_ANSWER,  /* a responder answers each call that the fault holds */
        THEN_SILENCE, /* a responder discards the message */
        THEN_BROKEN,  /* a TCP connection cannot go on after the fault */
        THEN_CLOSE,   /* the close is part of the fault */
        THEN_RESET,   /* a reset is part of the fault; after a FIN the server could still answer */
    } then;
    enum rdm1_encoding only_in; /* the encoding that the fault needs; RDM1_UNSETTLED if both have it */
    bool needs_stream;
};

extern const struct fault faults[RULE_COUNT];

/* Prints a line for each fault, for --list-faults. */
void fault_list(void);

#endif
