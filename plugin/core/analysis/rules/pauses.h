/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lossless Ethernet: the pause frames that stop a link's senders, and a sender whose packets miss the
 * lossless class. */
#ifndef RDM1_RULES_PAUSES_H
#define RDM1_RULES_PAUSES_H

#include "core/analysis/judge.h"

/* A MAC control frame: IEEE 802.3 annex 31B's PAUSE, or annex 31D's priority-based flow control. */
struct rdm1_pause_frame {
    struct rdm1_span body; /* from its opcode on */
    struct rdm1_marks marks;
    uint32_t frame;
    int64_t ns;
};

struct rdm1_pauses {
    int64_t from_ns, until_ns; /* of the pause that is in force; until_ns is 0 when none is */
    bool sent[2];              /* by enum rdm1_end: it has sent since that began */
    uint8_t mac[6];            /* of the latest pause's sender */
    uint8_t priority;          /* RDM1_UNMARKED when it stopped all */
    uint64_t count, sent_during[2];
    int64_t paused_ns;
    struct rdm1_finding first; /* a draft for the first pause, with a reference to its connection */
    int client;                /* that connection's side */
};

/* `connection` is the link's latest, and `client` that one's side. */
void rdm1_pauses_frame(struct rdm1_pauses *pauses, struct rdm1_capture_state *capture,
                       const struct rdm1_link *link, struct rdm1_connection *connection, int client,
                       const struct rdm1_pause_frame *frame);
/* An end has sent a packet at `ns`, and until_ns is not 0. */
void rdm1_pauses_packet(struct rdm1_pauses *pauses, struct rdm1_capture_state *capture,
                        const struct rdm1_link *link, enum rdm1_end sender, int64_t ns);
/* The link has ended. It was in use between these times. */
void rdm1_pauses_finish(struct rdm1_pauses *pauses, struct rdm1_judge *judge, const struct rdm1_link *link,
                        int64_t first_ns, int64_t last_ns);
void rdm1_pauses_clear(struct rdm1_pauses *pauses);

/* `loss` says that the network lost packets of this side's. */
void rdm1_check_traffic_class(struct rdm1_judge *judge, int side, const struct rdm1_finding *loss);

#endif
