/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap cut. */
#include <inttypes.h>

#include "cli/messages.h"
#include "cli/rule_names.h"
#include "cli/values.h"
#include "core/base/printable.h"
#include "cut.h"
#include "edit/commands.h"
#include "edit/copy.h"

/* A century, which is longer than any capture, and short enough to count in nanoseconds. */
#define MAX_SECONDS 3.2e9

struct request {
    struct copy_files files;
    struct cut_input input;
    struct criteria criteria;
    uint32_t connection;
    bool trouble;
};

#define READ(reader, member) CLI_READ(reader, struct request, member)

static bool read_xid(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *field,
                     GError **error)
{
    struct criteria *criteria = field;
    const bool hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    guint64 xid = 0;

    if (!g_ascii_string_to_unsigned(text + (hex ? 2 : 0), hex ? 16 : 10, 0, UINT32_MAX, &xid, NULL))
        return refuse_value(error, "--xid", "an XID of 32 bits, such as 0x1a2b3c4d or 439041101", text);
    criteria->has_xid = true;
    criteria->xid = (uint32_t)xid;
    return true;
}

/* GLib reads a fraction of a second only to the microsecond, so the digits are read here. */
static int64_t nanoseconds_in(const char *text)
{
    const char *point = strpbrk(text, ".,");
    int64_t ns = 0;

    for (int64_t unit = RDM1_SECOND / 10; point && unit > 0 && g_ascii_isdigit(*++point); unit /= 10)
        ns += unit * g_ascii_digit_value(*point);
    return ns;
}

static bool read_time(const struct cli_option *option, const char *text, void *field, GError **error)
{
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autofree char *upper = g_ascii_strup(text, -1), *subject = g_strconcat("--", option->name, NULL);
    g_autoptr(GDateTime) day = g_date_time_new_from_iso8601(upper, local);
    char *end = NULL;
    const double seconds = g_ascii_strtod(text, &end);

    if (day)
        *(struct cut_time *)field =
            (struct cut_time){true, true, rdm1_time(g_date_time_to_unix(day), nanoseconds_in(text))};
    else if (end > text && !*end && seconds >= 0 && seconds <= MAX_SECONDS)
        *(struct cut_time *)field = (struct cut_time){true, false, (int64_t)(seconds * RDM1_SECOND + 0.5)};
    else
        return refuse_value(error, subject, "seconds from the start, or a time such as 2025-03-14T02:17:05Z",
                            text);
    return true;
}

static const struct cli_group cut_options = {
    "Options of cut",
    (const struct cli_option[]){
        {"connection", "N", READ(cli_number, connection), .min = 1, .max = UINT32_MAX,
         .help = "the connection with this number in rdm1check's report"},
        {"xid", "XID", READ(read_xid, criteria),
         .help = "the exchanges with this XID, in decimal or with `0x`"},
        {"from", "TIME", READ(read_time, criteria.from),
         .help = "from this time on: seconds from the start, or a time of day in RFC 3339",
         .more = "A time of day without a zone is local time."},
        {"to", "TIME", READ(read_time, criteria.to), .help = "up to this time"},
        {"trouble", READ(cli_flag, trouble),
         .help = "the connections of the Cause, from shortly before it until its consequences have ended"},
        {"stall", "SECONDS", READ(cli_amount, input.options.analysis.stall_ms),
         .amount = {"seconds", 0.001, 3600e3, 1e3}, .help = "as for rdm1check; OUT remembers it"},
        {"allow", "NAME[,NAME...]", READ(cli_rule_names, input.policy.allowed), .completer = COMPLETE_RULES,
         .help = "findings that are no trouble"},
        {"deny", "NAME[,NAME...]", READ(cli_rule_names, input.policy.denied), .completer = COMPLETE_RULES,
         .help = "notes that are trouble too"},
        {"force", READ(cli_flag, files.force), .help = "overwrite OUT"},
        {0},
    },
};

static bool has_number(const void *number, const struct rdm1_connection *connection)
{
    return connection->id == *(const uint32_t *)number;
}

static bool check_request(const struct request *request, GError **error)
{
    const struct criteria *c = &request->criteria;
    const bool narrows = request->connection != 0 || c->has_xid || c->from.given || c->to.given;

    if (!narrows && !request->trouble)
        return usage_error(error, "say what to keep: --trouble, --connection, --xid, --from or --to");
    if (narrows && request->trouble)
        return usage_error(error, "--trouble chooses the connections and the time itself");
    if (c->from.given && c->to.given && c->from.of_day == c->to.of_day && c->from.ns > c->to.ns)
        return usage_error(error, "--from is later than --to");
    return true;
}

static void say_summary(const char *path, const struct selection *selection)
{
    if (selection->cut_short)
        say("%s ends inside a packet; all before that was read", path);
    say("kept %" PRIu64 " of %" PRIu64 " packets, of %" PRIu64 " connection%s", selection->kept,
        selection->packets, selection->connections, rdm1_plural(selection->connections));
}

static bool cut(struct request *request, GError **error)
{
    struct destination out;

    request->input.path = request->files.in;
    request->criteria.has_connection = request->connection != 0 ? has_number : NULL;
    request->criteria.context = &request->connection;
    if (!copy_open(&out, request->files.out, request->files.force, error))
        return false;

    struct pcapng_writer *writer = pcapng_writer_adopt(out.fd, out.label);
    struct selection *selection = request->trouble ? cut_select_trouble(&request->input, error)
                                                   : cut_select(&request->input, &request->criteria, error);
    const bool copied = selection && cut_write(request->files.in, selection, writer, error);
    const bool ok =
        pcapng_writer_close(writer, copied ? error : NULL) && copied && destination_publish(&out, error);
    if (ok)
        say_summary(request->files.in, selection);
    g_clear_pointer(&selection, selection_free);
    copy_clear(&out);
    return ok;
}

static int cut_main(int argc, char **argv)
{
    struct request request = {.input = {.options = rdm1_default_options(), .policy = RDM1_DEFAULT_POLICY}};
    GError *error = NULL;

    return copy_parse(&cut_command, argc, argv, &request, &request.files, &error) &&
                   check_request(&request, &error) && cut(&request, &error)
               ? EXIT_SUCCESS
               : say_error(error);
}

const struct cli_command cut_command = {
    .name = "cut",
    .synopsis = "[OPTION...] IN OUT",
    .summary = "copy the trouble, a connection, an exchange or a span of time out of a capture",
    .notes =
        "OUT also has the set-up of its connections, and the rest of each exchange that it begins or ends.\n"
        "\n"
        "Examples:\n"
        "  rdm1cap cut --trouble night.pcapng hang.pcapng\n"
        "  rdm1cap cut --connection 2 --from 3600 --to 3610 night.pcapng part.pcapng\n",
    .groups = (const struct cli_group *const[]){&cut_options, NULL},
    .run = cut_main,
    .takes_operands = true,
};
