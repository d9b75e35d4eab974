/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes rdm1cap cut, and the flight recorder of --on-trouble. The first byte also chooses what to cut. Each
 * excerpt must be readable, and have no finding that the whole capture lacks.
 */
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "edit/cut/cut.h"
#include "file/feed.h"
#include "file/reader.h"
#include "input_file.h"
#include "record/flight.h"

enum {
    /* A short gzipped input can hold very many packets. */
    MAX_ITEMS = 2000,
    MEMORY = 8192,
};

static struct rdm1_report *report_on(struct source *source)
{
    struct rdm1_report *report = rdm1_report_new(&RDM1_DEFAULT_POLICY);
    const struct rdm1_options options = rdm1_default_options();
    const struct rdm1_listener listener = rdm1_report_listener(report);
    struct feed feed = {.engine = rdm1_engine_new(&options, NULL, &listener, 1)};
    GError *error = NULL;

    for (enum source_item item; (item = source_next(source, &error)) != SOURCE_END;)
        feed_item(&feed, source, item);
    REQUIRE(!error);
    rdm1_engine_finish(feed.engine);
    rdm1_engine_free(feed.engine);
    source_close(source);
    return report;
}

static void require_no_new_finding(const struct rdm1_report *part, const struct rdm1_report *whole)
{
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        REQUIRE(part->counts[rule] == 0 || whole->counts[rule] > 0);
}

/* Returns false if the file has too many items. */
static bool fly(const char *path)
{
    g_autoptr(GError) error = NULL;
    struct source *source = reader_open(path, &error);
    struct flight *flight = flight_new(
        &(struct flight_settings){MEMORY, RDM1_SECOND, RDM1_DEFAULT_STALL_MS, RDM1_DEFAULT_POLICY});
    int items = 0;

    for (enum source_item item; items++ < MAX_ITEMS && (item = source_next(source, &error)) != SOURCE_END;) {
        /* A live source has one interface, and neither comments nor drop counts on its packets. */
        source->packet = (struct rdm1_captured){source->packet.bytes, source->packet.ns,
                                                .link_type = source->packet.link_type};
        flight_take(flight, source, item);
    }

    const struct flight_result result = flight_finish(flight);
    require_no_new_finding(result.excerpt, result.whole);
    REQUIRE(result.packets <= result.whole->packets);
    flight_free(flight);
    source_close(source);
    return items <= MAX_ITEMS;
}

static bool is_first(const void *context G_GNUC_UNUSED, const struct rdm1_connection *connection)
{
    return connection->id == 1;
}

static void cut(const char *path, uint8_t choice)
{
    const struct cut_input input = {path, rdm1_default_options(), RDM1_DEFAULT_POLICY};
    const bool trouble = (choice & 6) == 0;
    const int64_t from_ns = (choice >> 4) * RDM1_MILLISECOND;
    const struct criteria criteria = {choice & 8 ? is_first : NULL, .has_xid = (choice & 6) == 2,
                                      .xid = choice >> 4U, .from = {choice & 4, .ns = from_ns},
                                      .to = {(choice & 6) == 6, .ns = 2 * from_ns}};
    g_autoptr(GError) error = NULL;
    struct selection *selection =
        trouble ? cut_select_trouble(&input, &error) : cut_select(&input, &criteria, &error);

    REQUIRE(!selection != !error);
    if (!selection)
        return;

    const int output = memfd_create("OUT", MFD_CLOEXEC);
    g_autofree char *out = g_strdup_printf("/proc/self/fd/%d", output);
    struct pcapng_writer *writer = pcapng_writer_adopt(dup(output), "OUT");
    REQUIRE(cut_write(path, selection, writer, &error) && pcapng_writer_close(writer, NULL));

    struct rdm1_report *part = report_on(reader_open(out, &error));
    REQUIRE(part->packets == selection->kept && (!trouble || have_same_cause(part, selection->whole)));
    require_no_new_finding(part, selection->whole);
    rdm1_report_free(part);
    selection_free(selection);
    close(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int input = input_file_of(data, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", input);

    if (size > 0 && fly(path))
        cut(path, *data);
    close(input);
    return 0;
}
