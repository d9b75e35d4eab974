/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A reliable connection (RC) on RoCE or InfiniBand: turns the packets of its two queue pairs into Sends, RDMA
 * Reads and RDMA Writes.
 */
#ifndef RDM1_TRANSPORT_QUEUE_PAIR_H
#define RDM1_TRANSPORT_QUEUE_PAIR_H

#include "send.h"

enum {
    RDM1_RECENT_CALLS = 16
};

/* The sending state of one queue pair. */
struct rdm1_queue_pair {
    bool numbered; /* `reference` holds the position of a recent PSN */
    int64_t reference;
    struct rdm1_partial_send send;
    /* The latest RDMA Write: the RETH of its first packet, and the positions that it occupies. */
    struct rdm1_segment write;
    int64_t write_position, write_end;
    /*
     * The latest RDMA Read, if the number of PSNs that it occupies is not known. It ends no later than
     * `read_end`.
     */
    uint32_t read_length;
    int64_t read_position, read_end;
    enum rdm1_evidence_gap read_gap;
    /* The responses to this QP's Reads: the latest run without a hole, and the highest position so far. */
    int64_t responses_from, responses_end, responses_highest;
    bool inside_response;                /* the latest response packet was not the last of its Read */
    struct rdm1_transmissions responses; /* kept only for an observer */
    /* The XIDs of the latest calls, for finding the other direction. */
    uint32_t calls[RDM1_RECENT_CALLS], call_count;
};

struct rdm1_reliable {
    struct rdm1_flow flow;
    struct rdm1_queue_pair queue_pairs[2];
    /* The remaining members belong to fabric.c. */
    bool has_id[2];
    uint32_t ids[2]; /* each side's communication ID */
    bool set_up_seen;
    GList unpaired_link;
};

/*
 * Creates a connection of which only side 0's packets can be identified so far: `ends` has the QP number of
 * side 1.
 */
struct rdm1_reliable *rdm1_reliable_new(struct rdm1_context *context, enum rdm1_transport transport,
                                        const struct rdm1_ends *ends);
/* Sets the starting PSN of `side`, as given by the set-up. */
void rdm1_reliable_start(struct rdm1_reliable *reliable, int side, uint32_t psn);
/*
 * Whether a set-up with this starting PSN can be for this connection, and not for a later one with the same
 * QP number.
 */
bool rdm1_reliable_may_start(const struct rdm1_reliable *reliable, int side, uint32_t psn);
/* Whether a packet's PSN fits this connection, and not a later one with the same QP number. */
bool rdm1_reliable_fits(const struct rdm1_reliable *reliable, int side, const struct rdm1_packet *packet);
/* Whether `packet`, sent the other way, answers something that side 0 sent. */
bool rdm1_reliable_answered_by(const struct rdm1_reliable *reliable, const struct rdm1_packet *packet);
/* Makes side 0 of `other` side 1 of `reliable`. The caller frees `other`. */
void rdm1_reliable_merge(struct rdm1_reliable *reliable, struct rdm1_reliable *other);

void rdm1_reliable_packet(struct rdm1_reliable *reliable, int side, struct rdm1_packet *packet);
/* Handles a DREQ, DREP or REJ from `side`. */
void rdm1_reliable_close(struct rdm1_reliable *reliable, int side, struct rdm1_close close);

#endif
