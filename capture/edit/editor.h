/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Edits the packets that an engine is fed, and passes them to a sink in their original order. Nearly every
 * packet is passed on at once. A packet that can be classified only with the help of a later packet is copied
 * and held, and so are the packets after it. Usage:
 *
 *     listeners[n++] = editor_attach(editor, &options);
 *     engine = rdm1_engine_new(&options, observer, listeners, n);
 *     for each packet:
 *         editor_begin(editor, &packet); rdm1_engine_feed(engine, &packet); editor_end(editor, &packet);
 *     rdm1_engine_finish(engine); editor_flush(editor);
 */
#ifndef RDM1_EDIT_EDITOR_H
#define RDM1_EDIT_EDITOR_H

#include "core/engine.h"
#include "locate/rules.h"
#include "parsed.h"

/* The payload after a packet's last header, with the field rules applied. */
struct contents {
    const uint8_t *bytes;
    uint32_t size; /* bytes beyond this size are removed */
    enum {
        CONTENTS_OWN,
        CONTENTS_OF_DATAGRAM, /* the packet is a fragment, and `bytes` is its part of the edited datagram */
        CONTENTS_OF_DROPPED_DATAGRAM, /* no bytes: the edit has dropped the datagram */
        CONTENTS_OF_PARTIAL_DATAGRAM, /* no bytes: the capture lacks a fragment */
    } origin;
};

struct edit {
    struct field_rules fields;
    /*
     * Returns the packet to write: either a prefix of its own bytes, or bytes in `scratch`. A captured length
     * of 0 drops the packet. A fragmented IP datagram is also passed whole, before its fragments.
     */
    struct rdm1_span (*packet)(void *context, const struct parsed *packet, const struct contents *contents,
                               GByteArray *scratch);
    void *context;
    /*
     * The limits on holding packets. Beyond either, the oldest packet is written without its unclassified
     * bytes.
     */
    int64_t max_wait_ns;
    size_t max_held_bytes;
};

/* Receives the editor's output. The pointers are valid only during the call. */
struct editor_sink {
    void (*packet)(void *context, const struct rdm1_captured *edited);
    void (*other)(void *context, const void *item); /* may be NULL if editor_add_other is not used */
    void *context;
};

struct editor *editor_new(const struct edit *edit, const struct editor_sink *sink);
/* Call this after the engine has been freed. Packets that the editor still holds are lost. */
void editor_free(struct editor *editor);

/*
 * Sets the engine options that the editor needs, and returns a listener that the caller must give to the
 * engine.
 */
struct rdm1_listener editor_attach(struct editor *editor, struct rdm1_options *options);

/*
 * Call these two for every packet, just before and just after the engine is fed it. The first unwraps the
 * packet, so that the engine need not.
 */
void editor_begin(struct editor *editor, struct rdm1_captured *packet);
void editor_end(struct editor *editor, const struct rdm1_captured *captured);
/* Queues a copy of an item other than a packet, so that it keeps its position among the packets. */
void editor_add_other(struct editor *editor, const void *item, size_t size);

/*
 * Advances the time to `ns` when no packet has arrived. Returns the time up to which every packet has been
 * passed on.
 */
int64_t editor_advance(struct editor *editor, int64_t ns);
/* Passes on every held packet. */
void editor_flush(struct editor *editor);

/* Returns the number of packets that were passed on early because of `max_held_bytes`. */
uint64_t editor_overflows(const struct editor *editor);

#endif
