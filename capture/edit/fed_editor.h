/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An editor with its own engine, for a caller that needs no engine otherwise. */
#ifndef RDM1_EDIT_FED_EDITOR_H
#define RDM1_EDIT_FED_EDITOR_H

#include "editor.h"
#include "file/feed.h"

struct fed_editor {
    struct editor *editor; /* owned by the caller */
    struct feed feed;
};

struct fed_editor fed_editor_start(struct editor *editor);
/* Feeds any item to the engine, and also passes a packet to the editor. */
void fed_editor_take(struct fed_editor *fed, struct source *source, enum source_item item);
/* Passes on the packets that the editor still holds, and frees the engine. */
void fed_editor_finish(struct fed_editor *fed);

#endif
