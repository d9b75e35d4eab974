/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The packets and statistics of one input, read here or by tshark. */
#ifndef RDM1_CHECK_SOURCE_H
#define RDM1_CHECK_SOURCE_H

#include "file/packets.h"
#include "tshark.h"

struct source {
    /* The latest item of each kind. Frames count from 1 in this input. */
    struct rdm1_captured packet;
    struct rdm1_statistics statistics;

    struct input *input;
    struct tshark *tshark; /* or NULL */
    struct file_packets file;
};

/*
 * Errors of the domain FILE_ERROR say what kind they are; FILE_ERROR_FOREIGN means that tshark may do better.
 * Descriptions last as long as `descriptions`. Call source_close whatever the result.
 */
bool source_open(struct source *source, struct input *input, bool by_tshark, const struct options *options,
                 GStringChunk *descriptions, GError **error);
/* FILE_END at the end, or with *error set. */
enum file_item source_next(struct source *source, GError **error);
void source_close(struct source *source);

#endif
