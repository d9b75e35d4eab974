/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A queue of messages to send, with a count of the memory that they hold. */
#ifndef RDM1_LINK_OUTBOX_H
#define RDM1_LINK_OUTBOX_H

#include <glib.h>
#include <stdbool.h>

struct outbox {
    GQueue messages; /* of GByteArray */
    size_t cost;
};

/* outbox_push takes ownership of the message, and outbox_pop gives it to the caller. */
void outbox_push(struct outbox *outbox, GByteArray *message);
GByteArray *outbox_pop(struct outbox *outbox);
void outbox_clear(struct outbox *outbox);

/* The next message, or NULL when the outbox is empty. */
static inline const GByteArray *outbox_front(const struct outbox *outbox)
{
    return outbox->messages.head ? outbox->messages.head->data : NULL;
}

/* Whether the connection that fills this outbox should not be read for now. */
static inline bool outbox_full(const struct outbox *outbox)
{
    return outbox->cost >= 1 << 20;
}

#endif
