/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A reliable connection of RoCE or InfiniBand: from its two queue pairs' packets to Sends, Reads and Writes.
 */
#ifndef RDM1_TRANSPORT_QUEUE_PAIR_H
#define RDM1_TRANSPORT_QUEUE_PAIR_H

#include "send.h"

enum {
    RDM1_RECENT_CALLS = 16
};

/* What one queue pair sends. */
struct rdm1_queue_pair {
    bool numbered; /* `reference` is the position of one of its sequence numbers */
    int64_t reference;
    struct rdm1_partial_send send;
    /* The latest Write: where its first packet goes, and the positions that it takes. */
    struct rdm1_segment write;
    int64_t write_position, write_end;
    /* The latest Read, if it is not known how many positions that takes: at most those up to `read_end`. */
    uint32_t read_length;
    int64_t read_position, read_end;
    enum rdm1_evidence_gap read_cause;
    /* Its Reads have been answered from here to there without a hole, and as far as `responses_highest`. */
    int64_t responses_from, responses_end, responses_highest;
    bool inside_response;           /* the latest packet of a response was not its last */
    struct rdm1_sendings responses; /* only for an observer */
    /* Until the peer is found, the XIDs of its latest calls. */
    uint32_t calls[RDM1_RECENT_CALLS], call_count;
};

struct rdm1_reliable {
    struct rdm1_flow flow;
    struct rdm1_queue_pair queue_pairs[2];
    /* The fabric's own. */
    bool has_id[2];
    uint32_t ids[2]; /* that the connection manager knows it by */
    bool set_up_seen;
    GList unpaired_link;
};

/* Only what side 0 sends can be told from other packets yet: `ends` has the queue pair of side 1. */
struct rdm1_reliable *rdm1_reliable_new(struct rdm1_context *context, enum rdm1_transport transport,
                                        const struct rdm1_ends *ends);
/* Set-up says that `side` starts with this number. */
void rdm1_reliable_start(struct rdm1_reliable *reliable, int side, uint32_t psn);
/* Whether it can be the connection whose set-up says so, and not an earlier one with the same queue pair. */
bool rdm1_reliable_may_start(const struct rdm1_reliable *reliable, int side, uint32_t psn);
/* Whether a packet's number is this connection's, and not that of a later one with the same queue pair. */
bool rdm1_reliable_fits(const struct rdm1_reliable *reliable, int side, const struct rdm1_packet *packet);
/* Whether `packet`, sent the other way, answers something that side 0 sent. */
bool rdm1_reliable_answered_by(const struct rdm1_reliable *reliable, const struct rdm1_packet *packet);
/* Side 0 of `other` becomes side 1 of `reliable`. It leaves `other` to be freed. */
void rdm1_reliable_merge(struct rdm1_reliable *reliable, struct rdm1_reliable *other);

void rdm1_reliable_packet(struct rdm1_reliable *reliable, int side, struct rdm1_packet *packet);
/* A DREQ, a DREP or a REJ. */
void rdm1_reliable_close(struct rdm1_reliable *reliable, int side, struct rdm1_close close);

#endif
