/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Converts between record-marked RPC ("plain") and RPC-over-RDMA, for one connection with calls in both
 * directions. The converter does no I/O; it only fills outboxes.
 */
#ifndef RDM1_LINK_CONVERT_H
#define RDM1_LINK_CONVERT_H

#include "link/rpc/credits.h"
#include "link/rpc/record_mark.h"
#include "outbox.h"
#include "peer.h"

struct converter {
    const struct options *options;
    struct connection *plain, *rdm1;
    /* to_plain holds records with their record marks; to_rdm1 holds messages without the RDM1 prefix. */
    struct outbox *to_plain, *to_rdm1;

    struct record_reader reader;
    GByteArray *record;
    struct outbox held;     /* the plain side's calls that wait for a credit */
    struct credits credits; /* the plain side's calls that were sent, and await a reply */
    GHashTable *offers;     /* the RDM1 side's pending calls: struct offer by XID */
};

/* The caller sets the first five members, and zeroes the rest. */
void converter_start(struct converter *converter);
void converter_clear(struct converter *converter);

/*
 * These two process input from one side. They return false, and print why, if the connection must be closed.
 */
bool converter_from_plain(struct converter *converter, const uint8_t *bytes, size_t size);
bool converter_from_rdm1(struct converter *converter, const struct arrival *arrival);

/* Sends the held calls for which there are credits. Returns the time by which it must be called again. */
int64_t converter_advance(struct converter *converter);
/* Returns true if so many calls wait for a credit that the plain side must not be read. */
bool converter_full(const struct converter *converter);

#endif
