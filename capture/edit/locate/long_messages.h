/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reassembles long calls and long replies from position-zero Read chunks and Reply chunks, to find their
 * fields.
 */
#ifndef RDM1_LOCATE_LONG_MESSAGES_H
#define RDM1_LOCATE_LONG_MESSAGES_H

#include "core/analysis/listener.h"
#include "directions.h"

struct long_messages *long_messages_new(struct byte_map_clock *clock, struct edited *edited);
void long_messages_free(struct long_messages *messages);

/* Call this for the Send of every call and reply. A reply completes both long messages of its exchange. */
void long_messages_take_send(struct long_messages *messages, const struct rdm1_message_info *info);
/*
 * Adds data of a position-zero Read chunk or a Reply chunk. The data starts `skipped` bytes into the event's
 * data.
 */
void long_messages_take_data(struct long_messages *messages, struct direction *direction,
                             const struct rdm1_transfer_info *info, uint32_t skipped);

/* Decodes the message of this RANGE_LONG_CALL or RANGE_LONG_REPLY, as far as its data has arrived. */
void long_messages_read(struct long_messages *messages, const struct range *range);

/* Discards the messages whose latest data arrived before packet count `packet`. */
void long_messages_forget(struct long_messages *messages, uint64_t packet);

#endif
