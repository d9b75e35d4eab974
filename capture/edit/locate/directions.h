/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The locator's state for each direction of a flow: its byte map, its sequence numbers, and its held packets.
 */
#ifndef RDM1_LOCATE_DIRECTIONS_H
#define RDM1_LOCATE_DIRECTIONS_H

#include "core/event/connection.h"
#include "core/net/packet.h"
#include "messages.h"

enum {
    /*
     * On a queue pair, a byte's position is its unwrapped PSN shifted by this, plus its offset in the
     * payload.
     */
    PACKET_SHIFT = 24,
};

/* One sequence number space. Positions are unwrapped: they keep growing when the sequence numbers wrap. */
struct space {
    struct byte_map map;
    bool numbered;
    int64_t highest;    /* the highest sequence number that the engine has accepted */
    GSequence *waiting; /* the held packets, as struct place sorted by position; NULL before the first */
};

/*
 * The traffic that one side sends. A Read response uses the PSNs of its request, so responses have their own
 * sequence space.
 */
struct direction {
    struct rdm1_ends key;
    uint32_t references;
    uint64_t last_packet;
    struct rdm1_connection *connection; /* NULL while the engine has no flow for this direction */
    int side;
    struct space requests, responses;

    int64_t deframed; /* on TCP, the engine has found the records before this position */
    /*
     * On iWARP, the end of the latest FPDU that must not be truncated. The analysis would mistake a
     * truncation before a gap for the gap's cause, and it needs contiguous bytes to prove that a stream has
     * no markers.
     */
    int64_t uncut_until;
    int64_t first_marker; /* on iWARP, the position of the first MPA marker, if `marked` */
    bool marked;
    bool inside_send; /* on iWARP, more FPDUs of the Send with MSN `send_number` will follow */
    uint32_t send_number;
    uint32_t mtu; /* on a queue pair, the payload size of the latest SEND First packet */
    /*
     * On UDP: the offset from the engine's positions to the byte map's, and the packet for which that offset
     * is valid.
     */
    int64_t shift;
    uint64_t shift_packet;

    /*
     * The peer's latest calls, hashed by XID. The table grows, up to a limit, to avoid evicting a pending
     * call.
     */
    struct remembered_call *calls;
    uint32_t call_slots;
};

/* The position of a packet's payload in its sender's sequence space. */
struct place {
    struct direction *direction; /* NULL if the payload belongs to no flow */
    struct space *space;
    int64_t position;
    struct rdm1_span payload;
    uint32_t frame;
    /* On a queue pair: the packet is part of a Send; it starts its message; it ends its message. */
    bool send, first, last;
    bool undecided, kept;   /* the engine has not yet recognised the flow; it has kept the packet for later */
    bool plain;             /* the payload may be NFS on plain TCP */
    GSequenceIter *listing; /* the entry in space->waiting, or NULL */
};

struct directions *directions_new(struct byte_map_clock *clock);
void directions_free(struct directions *directions);

/*
 * Returns the direction, and creates it if it is new. It replaces the direction of an earlier connection with
 * the same addresses.
 */
struct direction *direction_of_connection(struct directions *directions, struct rdm1_connection *connection,
                                          int side);
/* Returns the latest direction with the packet's addresses, or NULL. */
struct direction *direction_of_packet(struct directions *directions, const struct rdm1_packet *packet);
/* Returns or creates the direction for a packet that belongs to none of the engine's flows. */
struct direction *direction_without_flow(struct directions *directions, const struct rdm1_packet *packet);
bool direction_carries(const struct direction *direction, const struct rdm1_packet *packet);

/*
 * Discards the ranges added before packet count `packet`, and the directions that have no flow and have been
 * idle since then.
 */
void directions_forget(struct directions *directions, uint64_t packet);

struct direction *direction_ref(struct direction *direction);
void direction_unref(struct direction *direction);

/* Returns RDM1_TCP (for iWARP too), RDM1_UDP, or RDM1_ROCE (for any queue pair). */
enum rdm1_transport direction_carrier(const struct direction *direction);

/*
 * Converts a TCP sequence number, a PSN or an engine position to a position in `space`. `taken` says that the
 * engine has accepted the number for this flow, so it may advance space->highest.
 */
int64_t direction_position(const struct direction *direction, struct space *space, int64_t number,
                           bool taken);

void direction_remember_call(struct direction *direction, uint32_t xid, struct call_info info);
void direction_note_reply(struct direction *direction, uint32_t xid);
/*
 * Returns the call_info of the call that this direction's reply with `xid` answers; all zero if the call is
 * not remembered.
 */
const struct call_info *direction_recall(const struct direction *direction, uint32_t xid);

/* Add a held packet to its space's index, where space_gather finds its bytes, and remove it again. */
void place_list(struct place *place);
void place_unlist(struct place *place);
/*
 * Returns the packet that holds this position: `own`, which may be NULL, or a held packet. Returns NULL if
 * there is none.
 */
const struct place *space_find(const struct space *space, const struct place *own, int64_t position);
/* Appends up to `size` captured bytes from `position` to `out`, and stops at the first missing byte. */
void space_gather(const struct space *space, const struct place *own, int64_t position, uint32_t size,
                  GByteArray *out);

#endif
