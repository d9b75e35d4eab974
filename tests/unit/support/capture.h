/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The capture that a test is building, and what a recorder can do to it. Frames count from 1. */
#ifndef RDM1_TESTS_CAPTURE_H
#define RDM1_TESTS_CAPTURE_H

#include "core/net/link.h"
#include "headers.h"

enum {
    CLIENT,
    SERVER,
    BYSTANDER
};

#define MICROSECOND INT64_C(1000)
/* Between one packet and the next. */
#define PACKET_TIME (10 * MICROSECOND)

struct packet {
    struct bytes bytes;
    uint32_t length, link_type;
    int64_t ns;
    int side;
    uint32_t origin;  /* its frame before any damage */
    bool sequenced;   /* it takes a sequence number, and so leaves a hole */
    uint64_t dropped; /* its epb_dropcount */
};

struct capture {
    GArray *packets;
    uint32_t forgotten; /* packets that have been fed and dropped */
    int64_t ns;
    uint32_t connections;
    /* These bear on the packets that are added from now on. */
    bool blind;
    uint32_t snap_length; /* 0: none */
    /* What the file says of itself. */
    const char *description;
    bool statistics; /* it ends with a statistics block, as it does unless a test says otherwise */
    uint64_t dropped;
};

extern struct capture capture;

/* Begins an empty one. */
void capture_start(void);
/* Returns its frame, or 0 when the capture is blind. */
uint32_t capture_add(int side, uint32_t link_type, struct bytes bytes, bool sequenced);
uint32_t last_frame(void);
struct packet *packet_at(uint32_t frame);

/* Time passes; with `idle`, a bystander's packet then shows that the recorder still runs. */
void pause_ms(int64_t ms);
void idle_ms(int64_t ms);

/* The capture lacks what this sends, or has only the start of each packet. */
#define UNSEEN(statement) (capture.blind = true, (statement), capture.blind = false)
#define CUT_AT(size, statement) (capture.snap_length = (size), (statement), capture.snap_length = 0)

void lose_frames(uint32_t from, uint32_t count);
void keep_only(int side);
void cut_frame(uint32_t frame, uint32_t size);
/* Each packet takes the other's place and time. */
void swap_frames(uint32_t a, uint32_t b);
/* The capture shows the packet twice. */
void copy_frame(uint32_t frame);
void copy_every_frame(void);
/* Puts the packets in the order of their times. */
void sort_frames(void);
/* The side's packets come from a tap whose clock is this much ahead. */
void skew_clock(int side, int64_t ns);
/* The recorder's clock is set back just before this frame. */
void step_clock_back(uint32_t frame, int64_t ns);
/* As mergecap does with the recordings of both ends. */
void merge_two_taps(int64_t ns);

#endif
