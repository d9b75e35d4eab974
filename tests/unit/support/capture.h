/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The capture that a test is building, and the damage that a recorder can do to it. Frames count from 1. */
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
/* The time between one packet and the next. */
#define PACKET_TIME (10 * MICROSECOND)

struct packet {
    struct bytes bytes;
    uint32_t length, link_type;
    int64_t ns;
    int side;
    uint32_t origin;  /* the packet's frame number before any damage */
    bool sequenced;   /* the packet takes a sequence number, so its loss leaves a gap */
    uint64_t dropped; /* epb_dropcount */
};

struct capture {
    GArray *packets;
    uint32_t forgotten; /* the number of packets that were fed to the engine and then freed */
    int64_t ns;
    uint32_t connections;
    /* These two apply to the packets that are added from now on. */
    bool drops_packets;
    uint32_t snap_length; /* 0: none */
    /* The file's metadata. */
    const char *description;
    bool statistics; /* the file ends with a statistics block; true by default */
    uint64_t dropped;
};

extern struct capture capture;

/* Starts an empty capture. */
void capture_start(void);
/* Adds a packet and returns its frame number, or 0 while `drops_packets` is set. */
uint32_t capture_add(int side, uint32_t link_type, struct bytes bytes, bool sequenced);
uint32_t last_frame(void);
struct packet *packet_at(uint32_t frame);

/* Let time pass. idle_ms then adds an unrelated packet, which shows that the recorder still runs. */
void pause_ms(int64_t ms);
void idle_ms(int64_t ms);

/* The capture lacks the packets that `statement` sends, or has only the first `size` bytes of each. */
#define UNSEEN(statement) (capture.drops_packets = true, (statement), capture.drops_packets = false)
#define CUT_AT(size, statement) (capture.snap_length = (size), (statement), capture.snap_length = 0)

void lose_frames(uint32_t from, uint32_t count);
void keep_only(int side);
void cut_frame(uint32_t frame, uint32_t size);
/* Swaps two packets, and their times. */
void swap_frames(uint32_t a, uint32_t b);
/* Duplicate one packet, or all, as a mirror port does. */
void copy_frame(uint32_t frame);
void copy_every_frame(void);
/* Sorts the packets by time. */
void sort_frames(void);
/* Makes the side's packets come from a tap whose clock is `ns` ahead. */
void skew_clock(int side, int64_t ns);
/* Sets the recorder's clock back just before this frame. */
void step_clock_back(uint32_t frame, int64_t ns);
/* Adds a copy of each packet `ns` later, as mergecap does with recordings from both ends. */
void merge_two_taps(int64_t ns);

#endif
