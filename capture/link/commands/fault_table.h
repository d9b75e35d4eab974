/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The findings that a requester can cause on purpose, by their rule. */
#ifndef RDM1_LINK_FAULT_TABLE_H
#define RDM1_LINK_FAULT_TABLE_H

#include "link/rpc/draft.h"

struct fault {
    const char *what; /* NULL: no requester can cause this finding */
    enum {
        THEN_ANSWER,  /* a responder answers each call among its bytes */
        THEN_SILENCE, /* a responder discards it */
        THEN_BROKEN,  /* a stream cannot go on after it */
        THEN_CLOSE,   /* the close is part of the fault */
        THEN_RESET,   /* likewise; after a FIN the server could still answer */
    } then;
    enum rdm1_encoding only_in; /* RDM1_UNSETTLED: either */
    bool needs_stream;
};

extern const struct fault faults[RULE_COUNT];

/* Prints a line for each fault, for --list-faults. */
void fault_list(void);

#endif
