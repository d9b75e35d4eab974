/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "deadlines.h"

static gint by_deadline(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const struct rdm1_state *a = first, *b = second;

    return a->deadline_ns < b->deadline_ns ? -1 : a->deadline_ns > b->deadline_ns;
}

static struct rdm1_state *earliest(const struct rdm1_capture_state *capture)
{
    GSequenceIter *first = g_sequence_get_begin_iter(capture->deadlines);

    return g_sequence_iter_is_end(first) ? NULL : g_sequence_get(first);
}

void rdm1_deadline_move(struct rdm1_state *state, int64_t ns)
{
    struct rdm1_capture_state *capture = state->capture;

    g_clear_pointer(&state->deadline, g_sequence_remove);
    state->deadline_ns = ns;
    if (ns != RDM1_NEVER)
        state->deadline = g_sequence_insert_sorted(capture->deadlines, state, by_deadline, NULL);

    const struct rdm1_state *first = earliest(capture);
    capture->next_deadline_ns = first ? first->deadline_ns : RDM1_NEVER;
}

struct rdm1_state *rdm1_deadline_take(struct rdm1_capture_state *capture, int64_t ns)
{
    struct rdm1_state *state = ns >= capture->next_deadline_ns ? earliest(capture) : NULL;

    if (state)
        rdm1_deadline_clear(state);
    return state;
}
