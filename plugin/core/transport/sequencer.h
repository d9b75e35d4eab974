/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts one side's packets in sequence, on TCP and on a queue pair alike. A packet that comes after a hole is
 * held. If the hole is filled, the network had lost or reordered the missing packets; if the peer ACKs it,
 * the capture lost them.
 */
#ifndef RDM1_TRANSPORT_SEQUENCER_H
#define RDM1_TRANSPORT_SEQUENCER_H

#include "context.h"

enum {
    /* The most bytes held behind a hole: several times the largest TCP window that Linux uses by default. */
    RDM1_MAX_BEHIND_HOLE = 32 << 20,
    /* The most packets held behind a hole while no ACK has been seen, as in a capture of one direction. */
    RDM1_MAX_UNACKNOWLEDGED_BEHIND_HOLE = 8,
};

/*
 * A packet, and the positions that it occupies. The last four members are set on delivery, as in struct
 * rdm1_event.
 */
struct rdm1_run {
    const struct rdm1_packet *packet;
    int64_t position, end;
    int64_t acked;
    uint32_t frame;
    bool repaired;
    int64_t ns, overdue_ns, delay_ns;
};

struct rdm1_hole {
    int64_t position, end;
    enum rdm1_evidence_gap gap;
    const struct rdm1_run *next; /* the packet that starts at the hole's end, or NULL */
};

struct rdm1_sequencer_calls {
    /* Delivers a packet. Its new positions begin at `from`; any before that were delivered already. */
    void (*deliver)(void *owner, const struct rdm1_run *run, int64_t from);
    void (*skip)(void *owner, const struct rdm1_hole *hole);
    void (*resent)(void *owner, const struct rdm1_packet *packet, struct rdm1_resend *resend);
};

struct rdm1_sequencer {
    const struct rdm1_sequencer_calls *calls;
    void *owner;
    struct rdm1_context *context;
    bool started;
    int64_t first, next, highest;
    int64_t acked;      /* the position that the peer has ACKed, or RDM1_NO_POSITION */
    int64_t lost;       /* holes before this position are the capture's loss */
    bool acks_may_lead; /* an ACK may be captured before its packet, so it does not prove a loss at once */
    /* A `deliver` or `skip` callback is running, so nothing more is released until it returns. */
    bool in_callback;

    GSequence *held;
    size_t held_bytes;
    uint32_t held_count, latest_frame;
    int64_t progress_ns, hole_ns;
    /* The latest packet to show that the sender had sent nothing beyond `next`. */
    int64_t complete_ns;
    uint32_t complete_frame;
    int64_t unreceived; /* a position that the receiver has shown it lacks, or RDM1_NO_POSITION */
    /*
     * Go-back-N after a NAK: the NAKed position, where the next retransmission is due, and how far the sender
     * had got.
     */
    int64_t nak_position, due, nak_end;
    bool not_ready, going_back;
};

enum rdm1_placement {
    RDM1_DELIVERED,
    RDM1_HELD,
    RDM1_REPEATED
};

void rdm1_sequencer_init(struct rdm1_sequencer *sequencer, struct rdm1_context *context,
                         const struct rdm1_sequencer_calls *calls, void *owner);
void rdm1_sequencer_clear(struct rdm1_sequencer *sequencer);
/* Sets the first position. Call it before adding a packet. */
void rdm1_sequencer_start(struct rdm1_sequencer *sequencer, int64_t position);

enum rdm1_placement rdm1_sequencer_add(struct rdm1_sequencer *sequencer, struct rdm1_run *run);
/* Notes that the sender has reached this position, as a TCP segment without data shows. */
void rdm1_sequencer_reach(struct rdm1_sequencer *sequencer, int64_t position);
/* Extends the last delivered packet, which has turned out to occupy every position up to `end`. */
void rdm1_sequencer_extend(struct rdm1_sequencer *sequencer, int64_t end);
/* Notes an ACK for everything before this position. It may be a duplicate ACK. */
void rdm1_sequencer_acked(struct rdm1_sequencer *sequencer, int64_t position);
/* Whether the capture lacks packets that the receiver may have got. */
bool rdm1_sequencer_has_open_hole(const struct rdm1_sequencer *sequencer);
/* The gap for a hole at `next` that is the capture's loss: RDM1_CAPTURE_LOSS or RDM1_MISSING_TIME. */
enum rdm1_evidence_gap rdm1_sequencer_loss(const struct rdm1_sequencer *sequencer);
/* Gives up on the holes before this position. */
void rdm1_sequencer_give_up(struct rdm1_sequencer *sequencer, int64_t position);
/* Notes a NAK, which asks for everything from this position again. `not_ready` marks an RNR NAK. */
void rdm1_sequencer_nak(struct rdm1_sequencer *sequencer, int64_t position, bool not_ready);

/* Whether packets are held only because a NAK has asked for their retransmission. */
bool rdm1_sequencer_awaits_resend(const struct rdm1_sequencer *sequencer);
void rdm1_sequencer_stop_awaiting(struct rdm1_sequencer *sequencer);
/* Gives up on every hole before `position`, and on every hole before a held packet. */
void rdm1_sequencer_flush(struct rdm1_sequencer *sequencer, int64_t position);
/* Gives up on every hole because an omission follows, which may hold the packets that fill it. */
void rdm1_sequencer_abandon(struct rdm1_sequencer *sequencer);
/* Jumps to the position at which the omission ends. Call rdm1_sequencer_abandon first. */
void rdm1_sequencer_leap(struct rdm1_sequencer *sequencer, int64_t position);

#endif
