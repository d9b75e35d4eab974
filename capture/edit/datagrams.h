/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reassembles IP fragments, so that a datagram can be edited as one packet and then split into the same
 * fragments.
 */
#ifndef RDM1_EDIT_DATAGRAMS_H
#define RDM1_EDIT_DATAGRAMS_H

#include "locate/directions.h"
#include "parsed.h"

/* The source of a packet's contents: its own payload, or the datagram of which it is a fragment. */
struct origin {
    struct place place;
    struct datagram *datagram;
};

struct datagram {
    struct rdm1_ends key; /* the ports hold the IP id and the protocol */
    uint32_t references;
    int64_t ns; /* the time of the first fragment */
    /* The datagram as one unfragmented IP packet; NULL until all its fragments have arrived. */
    GByteArray *whole;
    uint32_t length, header_size;
    struct origin origin;
    GByteArray *edited; /* NULL until `whole` has been edited */
};

struct datagrams *datagrams_new(void);
void datagrams_free(struct datagrams *datagrams);

/*
 * Adds a fragment, and returns a reference to its datagram. *completes says whether this fragment completed
 * the datagram.
 */
struct datagram *datagrams_add(struct datagrams *datagrams, const struct parsed *fragment, int64_t ns,
                               bool *completes);
/* Returns true if the datagram is incomplete and a missing fragment could still arrive at time `ns`. */
bool datagram_waits(const struct datagram *datagram, int64_t ns);

void origin_clear(struct origin *origin);

#endif
