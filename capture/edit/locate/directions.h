/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The directions of a capture's flows: their ledgers, their sequence numbers, and their packets that wait. */
#ifndef RDM1_LOCATE_DIRECTIONS_H
#define RDM1_LOCATE_DIRECTIONS_H

#include "core/event/connection.h"
#include "core/net/packet.h"
#include "messages.h"

enum {
    /* On a queue pair, a byte's position is its packet's number shifted by this, plus its offset there. */
    PACKET_SHIFT = 24,
};

/* One sequence space. Its positions go on where the sequence numbers wrap. */
struct space {
    struct ledger ledger;
    bool numbered;
    int64_t highest;    /* the furthest sequence number that the engine has taken */
    GSequence *waiting; /* of struct place, by position; NULL before the first */
};

/* What one side sends. A Read response has the PSN of its request, so responses have a space of their own. */
struct direction {
    struct rdm1_ends key;
    uint32_t references;
    uint64_t last_packet;
    struct rdm1_connection *connection; /* NULL while the engine has no flow for it */
    int side;
    struct space requests, responses;

    int64_t deframed; /* on TCP, the engine has found the records before this position */
    /*
     * On iWARP, the end of the latest FPDU that must not be cut. A cut before a hole would pass for the
     * hole's cause, and only bytes in a row can show that a stream has no markers.
     */
    int64_t uncut_until;
    int64_t first_marker; /* on iWARP, its position if `marked` */
    bool marked;
    bool inside_send; /* on iWARP, the Send with `send_number` has more FPDUs */
    uint32_t send_number;
    uint32_t mtu; /* on a queue pair, the size of the latest packet that began a longer Send */
    /* On UDP: what turns the engine's positions into the ledger's, and the packet for which that holds. */
    int64_t shift;
    uint64_t shift_packet;

    /* The peer's latest calls, by XID. The table grows while that keeps a pending call from being replaced.
     */
    struct remembered_call *calls;
    uint32_t call_slots;
};

/* Where a packet's payload lies in what its sender sent. */
struct place {
    struct direction *direction; /* NULL when the payload lies in no flow */
    struct space *space;
    int64_t position;
    struct rdm1_span payload;
    uint32_t frame;
    bool send, first, last; /* on a queue pair */
    bool undecided, kept;   /* as the engine told its tracer */
    bool plain;             /* it may be NFS on plain TCP */
    GSequenceIter *listing; /* among those that wait */
};

struct directions *directions_new(struct ledger_clock *clock);
void directions_free(struct directions *directions);

/* Makes the direction if it is new. One that another connection had on the same ends is no longer found. */
struct direction *direction_of_connection(struct directions *directions, struct rdm1_connection *connection,
                                          int side);
/* The latest direction on the packet's ends, or NULL. */
struct direction *direction_of_packet(struct directions *directions, const struct rdm1_packet *packet);
/* The same for a packet that is in no flow of the engine's. */
struct direction *direction_without_flow(struct directions *directions, const struct rdm1_packet *packet);
bool direction_carries(const struct direction *direction, const struct rdm1_packet *packet);

/* Forgets what was put before this packet, and the directions that have been idle since and have no flow. */
void directions_forget(struct directions *directions, uint64_t packet);

struct direction *direction_ref(struct direction *direction);
void direction_unref(struct direction *direction);

/* RDM1_TCP for iWARP too, RDM1_UDP, or RDM1_ROCE for any queue pair. */
enum rdm1_transport direction_carrier(const struct direction *direction);

/*
 * The position of a TCP sequence number or a PSN, or of one of the engine's positions. With `taken`, the
 * engine has taken it for this flow's.
 */
int64_t direction_position(const struct direction *direction, struct space *space, int64_t number,
                           bool taken);

void direction_remember_call(struct direction *direction, uint32_t xid, struct call_facts facts);
void direction_note_reply(struct direction *direction, uint32_t xid);
/* Of the call that a reply of this direction's answers, as far as it is remembered. */
const struct call_facts *direction_recall(const struct direction *direction, uint32_t xid);

/* Lists a packet among those that wait, whose bytes can be gathered; and takes it off again. */
void place_list(struct place *place);
void place_unlist(struct place *place);
/* The packet at this position, or one that holds it: `own`, which may be NULL, or one that waits. Or NULL. */
const struct place *space_find(const struct space *space, const struct place *own, int64_t position);
/* Appends the captured bytes from this position on to `out`, up to `size` or the first that is missing. */
void space_gather(const struct space *space, const struct place *own, int64_t position, uint32_t size,
                  GByteArray *out);

#endif
