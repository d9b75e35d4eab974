/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a part of a capture, with what is needed to judge it. */
#ifndef RDM1_CUT_CUT_H
#define RDM1_CUT_CUT_H

#include "file/writer.h"
#include "selection.h"

/* Both functions return the packets to keep, or NULL with an error if no packet matches. */
struct selection *cut_select(const struct cut_input *input, const struct criteria *criteria, GError **error);
struct selection *cut_select_trouble(const struct cut_input *input, GError **error);

/* A failed write shows when the writer is closed. */
bool cut_write(const char *path, const struct selection *selection, struct pcapng_writer *writer,
               GError **error);

#endif
