/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Edits the packets that an engine is fed, and passes them on in their order. Nearly every packet goes on at
 * once. One whose meaning depends on a packet still to come is copied and held, and so are those behind it.
 *
 *     listeners[n++] = editor_attach(editor, &options);
 *     engine = rdm1_engine_new(&options, observer, listeners, n);
 *     for each packet: rdm1_engine_feed(engine, &packet); editor_add(editor, &packet);
 *     rdm1_engine_finish(engine); editor_flush(editor);
 */
#ifndef RDM1_EDIT_EDITOR_H
#define RDM1_EDIT_EDITOR_H

#include "core/engine.h"
#include "locate/rules.h"
#include "parsed.h"

/* What follows a packet's last header, once the field rules have been applied. */
struct contents {
    const uint8_t *bytes;
    uint32_t size; /* the rest is removed */
    enum {
        CONTENTS_OWN,
        CONTENTS_OF_DATAGRAM, /* the packet is a fragment, and these are its part of the edited datagram */
        CONTENTS_OF_DROPPED_DATAGRAM, /* none */
        CONTENTS_OF_PARTIAL_DATAGRAM, /* none: the capture lacks a fragment */
    } origin;
};

struct edit {
    struct field_rules fields;
    /*
     * Returns the packet as it is to be written: the start of its own bytes, or bytes in `scratch`. With none
     * captured it is dropped. An IP datagram that came in fragments is shown whole too, before them.
     */
    struct rdm1_span (*packet)(void *context, const struct parsed *packet, const struct contents *contents,
                               GByteArray *scratch);
    void *context;
    /* Beyond either, a packet is written with what is known, and with nothing that is not. */
    int64_t max_wait_ns;
    size_t max_held_bytes;
};

/* A pointer lasts for the call only. */
struct editor_sink {
    void (*packet)(void *context, const struct rdm1_captured *edited);
    void (*other)(void *context, const void *item); /* may be NULL if editor_add_other is not used */
    void *context;
};

struct editor *editor_new(const struct edit *edit, const struct editor_sink *sink);
/* After its engine has been freed. Packets that it still holds are lost. */
void editor_free(struct editor *editor);

/* Sets the options that the editor needs of its engine, and returns a listener that the engine must have. */
struct rdm1_listener editor_attach(struct editor *editor, struct rdm1_options *options);

/* For every packet, just after the engine has been fed it. */
void editor_add(struct editor *editor, const struct rdm1_captured *captured);
/* Anything else that is to keep its place among the packets. */
void editor_add_other(struct editor *editor, const void *item, size_t size);

/* The time is `ns`, and no packet has come. Returns the time up to which every packet has been passed on. */
int64_t editor_advance(struct editor *editor, int64_t ns);
/* Passes on all that it holds. */
void editor_flush(struct editor *editor);

/* How many packets were passed on too early because of `max_held_bytes`. */
uint64_t editor_overflows(const struct editor *editor);

#endif
