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

/* The next message, or NULL when the outbox is empty. */
static inline const GByteArray *outbox_front(const struct outbox *outbox)
{
    return outbox->messages.head ? outbox->messages.head->data : NULL;
}

/* Returns true if the connection that fills this outbox should not be read until the outbox has drained. */
static inline bool outbox_full(const struct outbox *outbox)
{
    return outbox->cost >= 1 << 20;
}

/* The approximate memory overhead of a queued message. It makes tiny messages count towards the limit too. */
enum {
    OUTBOX_OVERHEAD = 128
};

/* outbox_push takes ownership of the message, and outbox_pop gives it to the caller. */
static inline void outbox_push(struct outbox *outbox, GByteArray *message)
{
    outbox->cost += message->len + OUTBOX_OVERHEAD;
    g_queue_push_tail(&outbox->messages, message);
}

static inline GByteArray *outbox_pop(struct outbox *outbox)
{
    GByteArray *message = g_queue_pop_head(&outbox->messages);

    outbox->cost -= message->len + OUTBOX_OVERHEAD;
    return message;
}

static inline void outbox_clear(struct outbox *outbox)
{
    while (outbox_front(outbox))
        g_byte_array_unref(outbox_pop(outbox));
}

#endif
