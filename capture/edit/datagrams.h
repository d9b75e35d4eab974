/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ties IP fragments to their datagram, so that it can be edited as one packet and cut up again. */
#ifndef RDM1_EDIT_DATAGRAMS_H
#define RDM1_EDIT_DATAGRAMS_H

#include "locate/directions.h"
#include "parsed.h"

/* What a packet's contents come from: its own payload, or the datagram that it is a fragment of. */
struct origin {
    struct place place;
    struct datagram *datagram;
};

struct datagram {
    struct rdm1_ends key; /* with the id and the protocol for ports */
    uint32_t references;
    int64_t ns; /* of its first fragment */
    /* An IP packet that was never fragmented; NULL until the last fragment has come. */
    GByteArray *whole;
    uint32_t length, header_size;
    struct origin origin;
    GByteArray *edited; /* NULL until it has been edited */
};

struct datagrams *datagrams_new(void);
void datagrams_free(struct datagrams *datagrams);

/* Returns a reference to the fragment's datagram, and says whether this fragment has made it whole. */
struct datagram *datagrams_add(struct datagrams *datagrams, const struct parsed *fragment, int64_t ns,
                               bool *completes);
/* Whether a fragment that it lacks could still come. */
bool datagram_waits(const struct datagram *datagram, int64_t ns);

void origin_clear(struct origin *origin);

#endif
