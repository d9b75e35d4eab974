/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Feeds one TCP stream twice: as one segment, and in segments of the size that the first byte gives. Both
 * must give the same messages and findings.
 */
#include "fuzz.h"

#include "checked_engine.h"
#include "unit/support/headers.h"

static void send_segment(struct checked_engine *checked, uint32_t seq, uint32_t flags, struct bytes payload)
{
    struct bytes packet = ipv4((struct ip){2, 1, .protocol = TCP_PROTOCOL},
                               tcp((struct tcp){50000, 40490, seq, .flags = flags}, payload));

    checked_engine_feed(
        checked, (struct rdm1_captured){whole(packet), .link_type = RDM1_LINK_RAW, .hint = RDM1_HINT_RDM1});
    scratch_release(0);
}

static uint64_t digest_of(const uint8_t *data, uint32_t size, uint32_t segment, uint8_t options)
{
    const uint32_t start = UINT32_MAX - 9;
    struct checked_engine *checked = checked_engine_new(options);

    send_segment(checked, start - 1, RDM1_SYN, NO_BYTES);
    for (uint32_t at = 0; at < size; at += segment)
        send_segment(checked, start + at, size - at <= segment ? RDM1_FIN : 0,
                     bytes_of(data + at, MIN(segment, size - at)));
    return checked_engine_finish(checked);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t length = (uint32_t)MIN(size - 2, 60000);

    if (size > 2)
        REQUIRE(digest_of(data + 2, length, length, data[1]) ==
                digest_of(data + 2, length, 1U + data[0], data[1]));
    return 0;
}
