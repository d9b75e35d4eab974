/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A source for what only Wireshark reads: one run of tshark, whose plugin relays the packets. */
#ifndef RDM1_CHECK_TSHARK_TSHARK_H
#define RDM1_CHECK_TSHARK_TSHARK_H

#include "check/input.h"
#include "file/source.h"

/*
 * `preferences` are NAME:VALUE strings for tshark's -o. The packets' descriptions are kept in `descriptions`.
 * The source ends with an error unless tshark has relayed every packet.
 */
struct source *tshark_open(struct input *input, const GPtrArray *preferences, GStringChunk *descriptions,
                           GError **error);

#endif
