/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The edit of rdm1cap --headers-only: it keeps every header, and truncates each packet where only file data
 * is left. The editor can share an engine with its caller; editor.h shows how.
 */
#ifndef RDM1_EDIT_HEADERS_ONLY_H
#define RDM1_EDIT_HEADERS_ONLY_H

#include "editor.h"

/*
 * Long enough for TCP's first retransmission timeout, and short enough not to hold up a live reader of the
 * output.
 */
#define HEADERS_ONLY_MAX_WAIT (RDM1_SECOND / 2)

enum {
    HEADERS_ONLY_MAX_HELD_BYTES = 32 << 20
};

/* Every packet reaches the sink, with its time, its frame number and its true length. */
struct editor *headers_only_new(const struct editor_sink *sink);

#endif
