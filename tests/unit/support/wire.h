/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The interface between the simulated peers and each transport's packets. Only the builders include this. */
#ifndef RDM1_TESTS_WIRE_H
#define RDM1_TESTS_WIRE_H

#include "peers.h"

enum operation {
    SEND,
    SEND_INVALIDATE,
    WRITE,
    READ_REQUEST,
    READ_RESPONSE
};

struct work {
    enum operation operation;
    struct bytes data;
    uint32_t handle, at, length;
};

/* A packet that may have to be retransmitted. `code` is the TCP flags or the BTH opcode. */
struct sent {
    uint32_t position, end, code, size;
    uint8_t payload[];
};

struct wire {
    uint32_t (*request)(struct peers *p);
    void (*accept)(struct peers *p);
    uint32_t (*reject)(struct peers *p, int side, uint32_t reason);
    uint32_t (*post)(struct peers *p, int side, const struct work *work);
    uint32_t (*acknowledge)(struct peers *p, int side);
    uint32_t (*resend)(struct peers *p, int side, const struct sent *sent);
    uint32_t (*notify)(struct peers *p, int side);
    uint32_t (*close)(struct peers *p, int side);
    void (*answer_close)(struct peers *p, int side);
};

extern const struct wire socket_wire, queue_pair_wire;

uint32_t send_ip(struct peers *p, int side, uint32_t protocol, struct bytes payload, bool sequenced);
/* Keeps a packet for retransmission. It takes `count` sequence numbers. */
void note_sent(struct peer *sender, uint32_t count, uint32_t code, struct bytes payload);
/* Returns the side's oldest packet that the other has not received, or NULL. */
GList *oldest_unreceived(struct peers *p, int side);

#endif
