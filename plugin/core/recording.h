/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Interprets what a capture's files say about the recording itself: its clock, the recorder's drops, and its
 * start and end. The results are evidence for the analysis, and are stored in its struct rdm1_capture_state.
 */
#ifndef RDM1_CORE_RECORDING_H
#define RDM1_CORE_RECORDING_H

#include "captured.h"
#include "core/analysis/judge.h"

struct rdm1_recording {
    /*
     * The latest time so far. A time is the file's timestamp, plus all the steps that the file's clock has
     * taken backwards.
     */
    int64_t ns;
    uint32_t frame;      /* the latest frame */
    uint32_t file_frame; /* the first frame of the latest file that follows on from another, or 0 */
    bool end_known;      /* a statistics block says that the recording went on until `ns` */

    struct rdm1_capture_state *capture;
    GPtrArray *files;   /* the files that have begun and not ended */
    int64_t first_ns;   /* the first packet's timestamp, as the file gives it */
    int64_t covered_ns; /* when the last file to end stopped recording; 0 if it does not say */
    bool file_has_ended;
};

void rdm1_recording_init(struct rdm1_recording *recording, struct rdm1_capture_state *capture);
void rdm1_recording_clear(struct rdm1_recording *recording);

/* Accounts for a packet, and returns its time on the engine's clock. */
int64_t rdm1_recording_packet(struct rdm1_recording *recording, const struct rdm1_captured *packet);
void rdm1_recording_statistics(struct rdm1_recording *recording, const struct rdm1_statistics *statistics);
void rdm1_recording_end_file(struct rdm1_recording *recording, uint32_t number);

#endif
