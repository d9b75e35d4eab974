/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fed_editor.h"

struct fed_editor fed_editor_start(struct editor *editor)
{
    struct rdm1_options options = rdm1_default_options();
    const struct rdm1_listener listener = editor_attach(editor, &options);

    return (struct fed_editor){editor, {.engine = rdm1_engine_new(&options, NULL, &listener, 1)}};
}

void fed_editor_take(struct fed_editor *fed, struct source *source, enum source_item item)
{
    if (item == SOURCE_PACKET)
        editor_begin(fed->editor, &source->packet);
    feed_item(&fed->feed, source, item);
    if (item == SOURCE_PACKET)
        editor_end(fed->editor, &source->packet);
}

void fed_editor_finish(struct fed_editor *fed)
{
    rdm1_engine_finish(fed->feed.engine);
    editor_flush(fed->editor);
    g_clear_pointer(&fed->feed.engine, rdm1_engine_free);
}
