/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Rules for lossless Ethernet: pause frames that stop a link's senders, and a sender whose packets are not in
 * the lossless traffic class.
 */
#ifndef RDM1_RULES_PAUSES_H
#define RDM1_RULES_PAUSES_H

#include "core/analysis/judge.h"

/* A MAC control frame: IEEE 802.3 annex 31B's PAUSE, or annex 31D's priority-based flow control. */
struct rdm1_pause_frame {
    struct rdm1_span body; /* the frame from its opcode on */
    struct rdm1_marks marks;
    uint32_t frame;
    int64_t ns;
};

struct rdm1_pauses {
    int64_t from_ns, until_ns; /* the current pause; until_ns is 0 when there is none */
    bool sent[2];              /* by enum rdm1_end: that end has sent a packet since the pause began */
    uint8_t mac[6];            /* the source address of the latest pause frame */
    uint8_t priority;          /* the paused priority; RDM1_UNMARKED if all were paused */
    uint64_t count, sent_during[2];
    int64_t paused_ns;
    /* A draft of the finding, on the first pause frame; it holds a reference to its connection. */
    struct rdm1_finding first;
    int client; /* the client's side in the draft's connection */
};

/*
 * Applies a pause frame to a link. `connection` is the link's latest connection, and `client` is the client's
 * side in it.
 */
void rdm1_pauses_frame(struct rdm1_pauses *pauses, struct rdm1_capture_state *capture,
                       const struct rdm1_link *link, struct rdm1_connection *connection, int client,
                       const struct rdm1_pause_frame *frame);
/* Notes that `sender` sent a packet at `ns`. Call this only while a pause is in force. */
void rdm1_pauses_packet(struct rdm1_pauses *pauses, struct rdm1_capture_state *capture,
                        const struct rdm1_link *link, enum rdm1_end sender, int64_t ns);
/* Raises pause_frames at the end of a link that was in use from `first_ns` to `last_ns`. */
void rdm1_pauses_finish(struct rdm1_pauses *pauses, struct rdm1_judge *judge, const struct rdm1_link *link,
                        int64_t first_ns, int64_t last_ns);
void rdm1_pauses_clear(struct rdm1_pauses *pauses);

/*
 * Raises lossy_class if `side` marks its packets differently from its peer. `loss` is the packets_resent
 * finding for that side.
 */
void rdm1_check_traffic_class(struct rdm1_judge *judge, int side, const struct rdm1_finding *loss);

#endif
