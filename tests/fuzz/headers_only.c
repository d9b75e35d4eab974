/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the editor behind --headers-only. The input is one byte that says how often the clock advances, and
 * then a capture's packets.
 */
#include "fuzz.h"

#include "edit/fed_editor.h"
#include "edit/headers_only.h"
#include "packet_step.h"

struct expected {
    GArray *packets; /* of struct rdm1_captured, without their bytes */
    uint32_t passed;
    uint64_t digest;
};

/*
 * Every packet must come out once, in order, with its time and original length, and with no more bytes than
 * it had.
 */
static void check_packet(void *context, const struct rdm1_captured *cut)
{
    struct expected *expected = context;

    REQUIRE(expected->passed < expected->packets->len);

    const struct rdm1_captured *whole =
        &g_array_index(expected->packets, struct rdm1_captured, expected->passed++);
    REQUIRE(cut->frame == whole->frame && cut->ns == whole->ns && cut->link_type == whole->link_type);
    REQUIRE(cut->bytes.length == whole->bytes.length && cut->bytes.captured <= whole->bytes.captured);
    fuzz_mix(&expected->digest, cut->bytes.bytes, cut->bytes.captured);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size-- == 0)
        return 0;

    const uint32_t tick = *data++;
    struct expected expected = {.packets = g_array_new(FALSE, FALSE, sizeof(struct rdm1_captured))};
    struct fed_editor fed =
        fed_editor_start(headers_only_new(&(struct editor_sink){check_packet, .context = &expected}));
    int64_t ns = 1700000000 * RDM1_SECOND;

    for (struct fuzz_step step = {0}; fuzz_next_step(&data, &size, &step);) {
        struct source source = {.packet = packet_of(&step, &ns)};

        source.packet.frame = expected.packets->len + 1;
        source.packet.hint = RDM1_HINT_NONE;
        g_array_append_val(expected.packets, source.packet);
        fed_editor_take(&fed, &source, SOURCE_PACKET);
        /*
         * After the longest wait the editor must hold no packet. Each packet can set the time back by less
         * than a minute.
         */
        if (tick > 0 && source.packet.frame % tick == 0) {
            const int64_t later = ns + (int64_t)tick * 60 * RDM1_SECOND + HEADERS_ONLY_MAX_WAIT;

            REQUIRE(editor_advance(fed.editor, later) == later && expected.passed == expected.packets->len);
        }
    }
    fed_editor_finish(&fed);
    REQUIRE(expected.passed == expected.packets->len);
    editor_free(fed.editor);
    g_array_unref(expected.packets);
    return 0;
}
