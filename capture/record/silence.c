/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "silence.h"

#include <inttypes.h>

#include "cli/messages.h"
#include "refusal.h"
#include "verbs/sysfs.h"

void silence_read(struct silence *silence)
{
    silence->last = verbs_packet_count(silence->port);
    silence->next_reading = g_get_monotonic_time() + G_USEC_PER_SEC;
}

void silence_start(struct silence *silence, const struct rdm1_port *port)
{
    *silence = (struct silence){.port = port};
    silence_read(silence);
    silence->first = silence->last;
}

bool silence_check(const struct silence *silence, GError **error)
{
    if (silence->last <= silence->first)
        return true;

    g_autofree char *advice = refusal_alternative(silence->port);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                "the adapter has mirrored no packet, while the port's packet counters rose by %" PRIu64
                "; %s",
                silence->last - silence->first, advice);
    return false;
}

void silence_watch(struct silence *silence)
{
    g_autoptr(GError) error = NULL;

    if (silence->said || g_get_monotonic_time() < silence->next_reading)
        return;
    /* The reading that is checked is a second old, so the packets that it counts have had time to arrive. */
    silence->said = !silence_check(silence, &error);
    if (silence->said)
        say("%s", error->message);
    else
        silence_read(silence);
}
