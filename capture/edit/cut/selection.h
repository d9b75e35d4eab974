/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which packets of a capture a cut keeps. */
#ifndef RDM1_CUT_SELECTION_H
#define RDM1_CUT_SELECTION_H

#include "edit/excerpt/comments.h"

struct cut_time {
    bool given;
    bool of_day; /* `ns` is since 1970; otherwise it is since the first packet */
    int64_t ns;
};

/* A packet must meet every criterion that is given. */
struct criteria {
    /* If set, says which connections are wanted. */
    bool (*has_connection)(const void *context, const struct rdm1_connection *connection);
    const void *context;
    bool has_xid;
    uint32_t xid;
    struct cut_time from, to;
    /*
     * The set-up and the first exchange of every wanted connection, even of one with no packet in the span.
     */
    bool keeps_openings;
};

/* The capture, and how it is to be judged. */
struct cut_input {
    const char *path;
    struct rdm1_options options;
    struct rdm1_policy policy;
};

struct selection {
    struct rdm1_report *whole; /* the report on the whole capture */
    uint64_t items, packets;   /* that the file had when it was first read */
    bool ends_with_packet;     /* no statistics block says that the recording went on after the last packet */
    bool cut_short;            /* the file ends inside a packet */
    uint64_t kept, connections;
    GByteArray *bits; /* one for each packet up to the last that is kept */
    struct comments *comments;
};

/* Reads the capture twice. With `criteria` NULL, it reads it once and keeps nothing. */
struct selection *selection_new(const struct cut_input *input, const struct criteria *criteria,
                                GError **error);
void selection_free(struct selection *selection);

static inline bool selection_has(const struct selection *selection, uint64_t number)
{
    return number / 8 < selection->bits->len && (selection->bits->data[number / 8] >> number % 8 & 1);
}

#endif
