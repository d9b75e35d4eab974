/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The RPC messages in position-zero and Reply chunks, which are put together to find their fields. */
#ifndef RDM1_LOCATE_LONG_MESSAGES_H
#define RDM1_LOCATE_LONG_MESSAGES_H

#include "core/analysis/listener.h"
#include "directions.h"

struct long_messages *long_messages_new(struct ledger_clock *clock, struct edited *edited);
void long_messages_free(struct long_messages *messages);

/* For every call and reply of an exchange. A reply ends both its long messages. */
void long_messages_take_send(struct long_messages *messages, const struct rdm1_message_report *report);
/* Data of a position-zero or Reply chunk, which lies `skipped` bytes into the event's data. */
void long_messages_take_data(struct long_messages *messages, struct direction *direction,
                             const struct rdm1_transfer_report *report, uint32_t skipped);

/* Reads the message of this RANGE_LONG_CALL or RANGE_LONG_REPLY, as far as its data has come. */
void long_messages_read(struct long_messages *messages, const struct range *range);

/* Forgets the messages whose latest data came before this packet. */
void long_messages_forget(struct long_messages *messages, uint64_t packet);

#endif
