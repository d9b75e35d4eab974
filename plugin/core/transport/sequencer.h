/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts what one side sends in order, on TCP and on a queue pair alike. A packet that comes after a hole is
 * held. If the hole is filled, the network had lost or reordered it; if the peer acknowledges it, the capture
 * lost it.
 */
#ifndef RDM1_TRANSPORT_SEQUENCER_H
#define RDM1_TRANSPORT_SEQUENCER_H

#include "context.h"

enum {
    /* Several times the largest TCP window that Linux uses by default. */
    RDM1_MAX_BEHIND_HOLE = 32 << 20,
    /* A capture of one direction has no acknowledgement to wait for. */
    RDM1_MAX_UNACKNOWLEDGED_BEHIND_HOLE = 8,
};

/* A packet, and the positions that it takes. The last four are set on delivery, as in struct rdm1_event. */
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
    enum rdm1_evidence_gap cause;
    const struct rdm1_run *next; /* what starts at its end, if that has been seen */
};

struct rdm1_sequencer_calls {
    /* The run may begin before `from`, where its new positions do. */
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
    int64_t acked;      /* or RDM1_NO_POSITION */
    int64_t lost;       /* holes before this position are the capture's */
    bool acks_may_lead; /* an acknowledgement may come before what it is for, so it proves no loss at once */
    bool calling; /* deliver or skip, which may give up on holes; nothing more comes out until it returns */

    GSequence *held;
    size_t held_bytes;
    uint32_t held_count, latest_frame;
    int64_t progress_ns, hole_ns;
    /* The latest packet to show that the sender had sent nothing beyond `next`. */
    int64_t complete_ns;
    uint32_t complete_frame;
    int64_t
        unreceived; /* the receiver has shown that it lacks this position, in a hole; or RDM1_NO_POSITION */
    /* After a NAK the sender goes back: where its next resend is due, and how far it had got. */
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
/* Before anything is added. */
void rdm1_sequencer_start(struct rdm1_sequencer *sequencer, int64_t position);

enum rdm1_placement rdm1_sequencer_add(struct rdm1_sequencer *sequencer, struct rdm1_run *run);
/* A TCP segment without data says that its sender has got this far. */
void rdm1_sequencer_reach(struct rdm1_sequencer *sequencer, int64_t position);
/* The last packet that was delivered turns out to take every position up to this one. */
void rdm1_sequencer_extend(struct rdm1_sequencer *sequencer, int64_t end);
/* The peer acknowledges all before this position, perhaps not for the first time. */
void rdm1_sequencer_acked(struct rdm1_sequencer *sequencer, int64_t position);
/* Whether packets that were sent are missing, although the receiver may have got them. */
bool rdm1_sequencer_has_open_hole(const struct rdm1_sequencer *sequencer);
/* Whose loss a hole at `next` is, if the capture's: RDM1_CAPTURE_LOSS or RDM1_MISSING_TIME. */
enum rdm1_evidence_gap rdm1_sequencer_loss(const struct rdm1_sequencer *sequencer);
/* Holes before this position will not be filled. */
void rdm1_sequencer_give_up(struct rdm1_sequencer *sequencer, int64_t position);
/* The peer asks for all from this position again. */
void rdm1_sequencer_nak(struct rdm1_sequencer *sequencer, int64_t position, bool not_ready);

/* Whether it holds packets only so that they are delivered when they are sent again. */
bool rdm1_sequencer_awaits_resend(const struct rdm1_sequencer *sequencer);
void rdm1_sequencer_stop_awaiting(struct rdm1_sequencer *sequencer);
/* Gives up on every hole before `position`, and before any packet that it holds. */
void rdm1_sequencer_flush(struct rdm1_sequencer *sequencer, int64_t position);

#endif
