/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the files of a capture say about the recording itself: its clock, the packets that the recorder
 * dropped, and when it began and ended. All of that is evidence, so it goes into the analysis's state of the
 * capture.
 */
#ifndef RDM1_CORE_RECORDING_H
#define RDM1_CORE_RECORDING_H

#include "captured.h"
#include "core/analysis/judge.h"

struct rdm1_recording {
    /* The latest time so far. Times are the file's, plus all the steps that its clock has taken backwards. */
    int64_t ns;
    uint32_t frame;      /* the latest */
    uint32_t file_frame; /* the first frame of the latest file that follows on from another; or 0 */
    bool end_known;      /* a statistics block says that the recording went on until `ns` */

    struct rdm1_capture_state *capture;
    GPtrArray *files;   /* that have begun and not ended */
    int64_t first_ns;   /* of the first packet, as the file gives it */
    int64_t covered_ns; /* when the last file that has ended stopped recording, if it says; or 0 */
    bool file_has_ended;
};

void rdm1_recording_init(struct rdm1_recording *recording, struct rdm1_capture_state *capture);
void rdm1_recording_clear(struct rdm1_recording *recording);

/* Returns the packet's time. */
int64_t rdm1_recording_packet(struct rdm1_recording *recording, const struct rdm1_captured *packet);
void rdm1_recording_statistics(struct rdm1_recording *recording, const struct rdm1_statistics *statistics);
void rdm1_recording_end_file(struct rdm1_recording *recording, uint32_t number);

#endif
