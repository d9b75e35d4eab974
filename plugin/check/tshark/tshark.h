/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A packet source for files that only Wireshark can read: one run of tshark, whose plugin relays the packets.
 */
#ifndef RDM1_CHECK_TSHARK_TSHARK_H
#define RDM1_CHECK_TSHARK_TSHARK_H

#include "check/input.h"
#include "file/source.h"

/*
 * Starts tshark. `preferences` are NAME:VALUE strings for its -o. Interface descriptions are stored in
 * `descriptions`. The source ends with an error unless tshark has relayed every packet.
 */
struct source *tshark_open(struct input *input, const GPtrArray *preferences, GStringChunk *descriptions,
                           GError **error);

#endif
