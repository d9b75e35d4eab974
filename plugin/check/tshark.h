/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of tshark, whose plugin passes on the packets of what only Wireshark reads. */
#ifndef RDM1_CHECK_TSHARK_H
#define RDM1_CHECK_TSHARK_H

#include "core/relay.h"
#include "input.h"
#include "options.h"

struct tshark *tshark_start(struct input *input, const struct options *options, GStringChunk *descriptions,
                            GError **error);
/* Sets *error at an end that is not the proper one. */
enum rdm1_relayed tshark_next(struct tshark *tshark, GError **error);
const struct rdm1_relay *tshark_relay(const struct tshark *tshark);
void tshark_free(struct tshark *tshark);

#endif
