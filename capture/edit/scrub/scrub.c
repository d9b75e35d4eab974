/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "scrub.h"

#include "edit/fed_editor.h"
#include "file/reader.h"
#include "packets.h"

/* The first pass: finds the flows to keep, and counts the file's items in *items. */
static bool find_flows(struct flow_set *flows, const char *path, uint64_t *items, GError **error)
{
    struct source *source = reader_open(path, error);

    if (!source)
        return false;

    const struct rdm1_options options = rdm1_default_options();
    const struct rdm1_observer observer = flow_set_observer(flows);
    struct feed feed = {.engine = rdm1_engine_new(&options, &observer, NULL, 0)};
    for (enum source_item item; !*error && (item = source_next(source, error)) != SOURCE_END; ++*items) {
        if (item == SOURCE_PACKET)
            flow_set_show(flows, &source->packet);
        if (feed_item(&feed, source, item) == RDM1_FED_UNREAD &&
            !feed_check_link_type(&source->packet, error))
            g_prefix_error(error, "%s has packets whose headers scrub does not know: ", path);
    }
    rdm1_engine_finish(feed.engine);
    rdm1_engine_free(feed.engine);
    source_close(source);
    return !*error;
}

/*
 * The second pass. It copies only the first `items` items, because a file that is still being written may
 * have grown.
 */
static void copy(struct source *source, uint64_t items, struct editor *editor, struct scrub_output *output,
                 GError **error)
{
    struct fed_editor fed = fed_editor_start(editor);

    for (; items > 0 && !scrub_output_failed(output); items--) {
        const enum source_item item = source_next(source, error);

        if (item == SOURCE_END) {
            if (!*error)
                g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                                    "IN changed while it was being read");
            break;
        }
        fed_editor_take(&fed, source, item);
        if (item != SOURCE_PACKET)
            scrub_output_block(output, editor, source, item);
    }
    fed_editor_finish(&fed);
}

static void write_copy(struct source *source, uint64_t items, struct scrub_packets *scrub,
                       struct pcapng_writer *writer, struct scrub_result *result, GError **error)
{
    struct scrub_output *output = scrub_output_new(writer, scrub->addresses);
    const struct editor_sink sink = scrub_output_sink(output);
    struct editor *editor = scrub_editor_new(scrub, &sink);

    copy(source, items, editor, output, error);
    *result = (struct scrub_result){scrub_output_close(output), .overflows = editor_overflows(editor),
                                    .addresses = addresses_count(scrub->addresses),
                                    .map = *error ? NULL : addresses_map(scrub->addresses)};
    memcpy(result->fields, scrub->fields.counts, sizeof result->fields);
    editor_free(editor);
}

bool scrub_file(const char *path, const uint8_t key[PSEUDONYM_KEY_SIZE], struct pcapng_writer *writer,
                struct scrub_result *result, GError **error)
{
    struct pseudonyms *pseudonyms = pseudonyms_new(key);
    struct addresses *addresses = addresses_new(pseudonyms);
    struct flow_set *flows = flow_set_new(addresses);
    uint64_t items = 0;
    struct source *source = find_flows(flows, path, &items, error) ? reader_open(path, error) : NULL;

    if (source) {
        addresses_sort(addresses);
        write_copy(source, items, &(struct scrub_packets){flows, addresses, .fields.pseudonyms = pseudonyms},
                   writer, result, error);
        source_close(source);
    }
    flow_set_free(flows);
    addresses_free(addresses);
    pseudonyms_free(pseudonyms);
    return !*error;
}
