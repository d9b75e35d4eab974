/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "options.h"

#include <stdio.h>

#include "cli/messages.h"
#include "cli/parse.h"
#include "cli/rule_names.h"
#include "cli/values.h"
#include "core/report/verdict.h"
#include "preferences.h"

#define READ(reader, member) CLI_READ(reader, struct options, member)

enum {
    MAX_JOBS = 1024
};

static const char *const formats[] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_JUNIT] = "junit", [FORMAT_HTML] = "html", NULL};
static const char *const severities[] = {
    [RDM1_NOTE] = "note", [RDM1_WARNING] = "warning", [RDM1_ERROR] = "error", NULL};

static bool read_judged(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *settings,
                        GError **error)
{
    struct options *options = settings;
    struct rdm1_policy *policy = &options->policy;

    options->judged = text;
    policy->judged = g_ascii_strcasecmp(text, "client") == 0   ? RDM1_JUDGE_CLIENT
                     : g_ascii_strcasecmp(text, "server") == 0 ? RDM1_JUDGE_SERVER
                                                               : RDM1_JUDGE_ADDRESS;
    return policy->judged != RDM1_JUDGE_ADDRESS || rdm1_endpoint_parse(text, &policy->address) ||
           refuse_value(error, "--judge", "client, server or a numeric ADDRESS[:PORT]", text);
}

static bool read_ports(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *settings,
                       GError **error)
{
    return preferences_force_ports(((struct options *)settings)->ports, text, error);
}

/*
 * Reads NAME:VALUE. The plugin's preferences set the engine's options; Wireshark's own are kept for tshark.
 */
static bool read_preference(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *settings,
                            GError **error)
{
    struct options *options = settings;
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);

    if (g_strv_length(parts) != 2)
        return refuse_value(error, "-o", "NAME:VALUE", text);
    if (g_str_has_prefix(text, "rdm1.") || g_str_has_prefix(text, "rfc8166."))
        return preferences_set(&options->engine, options->ports, parts[0], g_strstrip(parts[1]), error);
    g_ptr_array_add(options->for_tshark, (char *)text);
    return true;
}

static const struct cli_group verdict_options = {
    "The verdict",
    (const struct cli_option[]){
        {"fail-on", "SEVERITY", READ(cli_choice, policy.fail_on), .choices = severities, .preset = "warning",
         .help = "fail on findings of this severity and above: `error`, `warning` or `note`"},
        {"allow", "NAME[,NAME...]", READ(cli_rule_names, policy.allowed), .completer = COMPLETE_RULES,
         .help = "report these findings, but do not fail on them", .more = "Can be repeated."},
        {"deny", "NAME[,NAME...]", READ(cli_rule_names, policy.denied), .completer = COMPLETE_RULES,
         .help = "fail on these findings, whatever their severity", .more = "Can be repeated."},
        {"judge", "END", .read = read_judged, .choices = (const char *const[]){"client", "server", NULL},
         .help = "fail only on findings that blame `client`, `server` or ADDRESS[:PORT]",
         .more =
             "That end's permitted reactions to its peer's faults do not fail either. The client is the end "
             "that connected or, if that was not captured, called first."},
        {"min-coverage", "PERCENT", READ(cli_amount, min_coverage), .amount = {"a percentage", 0, 100, 0},
         .help = "exit 2 instead of passing if less than this share of the calls was fully judged",
         .more = "At 100, every partial verdict exits 2."},
        {"max-latency", "MS", READ(cli_amount, engine.analysis.max_latency_us),
         .amount = {"milliseconds", 0.001, 3600e3, 1e3}, .help = "fail when a reply takes longer than this",
         .more =
             "Each such reply is a `slow_reply`, which fails the capture whatever `--fail-on` says, unless "
             "it is allowed."},
        {"stall", "SECONDS", READ(cli_amount, engine.analysis.stall_ms),
         .amount = {"seconds", 0.001, 3600e3, 1e3}, .preset = "10",
         .help = "the time after which a wait is a `stalled_call` or `hung_call`, and retries are a "
                 "`retry_loop`"},
        {"inline-threshold", "BYTES", READ(cli_number, engine.analysis.inline_threshold), .min = 1,
         .max = UINT32_MAX, .help = "the largest message, header and payload, that a peer may send inline",
         .more = "Without this option, sizes are checked only where a connection's private data gives the "
                 "threshold."},
        {0},
    },
};

static const struct cli_group input_options = {
    "Input and output",
    (const struct cli_option[]){
        {"format", "FORMAT", READ(cli_choice, format), .choices = formats, .preset = "text",
         .help = "the form of the report: `text`, `json`, `junit` or `html`",
         .more = "`html` is one file, with a chart over time, to attach to a ticket."},
        {"join", READ(cli_flag, join), .help = "check the files as one capture; use this for rotated files",
         .more = "The files are read in the order of their first packets."},
        {"follow", READ(cli_flag, follow),
         .help = "print each failing finding as soon as it is certain, from a pipe or a file that grows",
         .more = "See FOLLOWING."},
        {"port", "N", .read = read_ports,
         .help = "read this TCP and UDP port as RDM1, even if nothing on it looks like an RDM1 frame",
         .more = "Can be repeated."},
        {"preference", "NAME:VALUE", .letter = 'o', .read = read_preference,
         .help = "set a preference of the plugin, such as `rdm1.encoding:xdr`, or one of Wireshark's own",
         .more = "Wireshark's own preferences need tshark. Can be repeated."},
        {"jobs", "N", .letter = 'j', READ(cli_number, jobs), .min = 1, .max = MAX_JOBS,
         .help = "check N files at a time; the default is one for each processor"},
        {"list-rules", READ(cli_flag, list_rules),
         .help = "list every finding with its severity and source, and exit",
         .more = "The list is text, or with `--format json` JSON."},
        {0},
    },
};

static const struct cli_command check_command = {
    .synopsis = "[OPTION...] FILE...",
    .groups = (const struct cli_group *const[]){&verdict_options, &input_options, NULL},
    .takes_operands = true,
};

static void print_version(void)
{
    printf("rdm1check " RDM1_VERSION "%s\n",
           *WIRESHARK_SERIES ? " (for Wireshark " WIRESHARK_SERIES ")" : "");
}

const struct cli_program rdm1check_program = {
    .name = "rdm1check",
    .summary = "Says whether captures of RPC-over-RDMA (RDM1, RoCE, iWARP, InfiniBand) conform to\n"
               "RFC 8166, who broke it, and why a link failed. A FILE of - is standard input.\n",
    .notes = "Examples:\n"
             "  rdm1check link.pcapng\n"
             "  rdm1check --allow unanswered_call --min-coverage 95 link.pcapng\n"
             "  rdm1check --format junit captures/*.pcapng >rdm1.xml\n"
             "  rdm1check --join soak-*.pcapng\n"
             "  rdm1cap -i eth0 -w - | rdm1check --follow -\n"
             "  xz -dc link.pcap.xz | rdm1check -\n"
             "\n"
             "Exit status: 0 every capture passed, 1 a capture failed, 2 a capture could not\n"
             "be checked or there was a usage error. See rdm1check(1).\n",
    .commands = (const struct cli_command *const[]){&check_command, NULL},
    .print_version = print_version,
    .failure_status = RDM1_NO_VERDICT,
};

static bool check_combinations(const struct options *options, GError **error)
{
    unsigned dashes = 0;

    for (size_t i = 0; i < options->file_count; i++)
        dashes += g_str_equal(options->files[i], "-") != 0;
    if (options->file_count == 0 && !options->list_rules)
        return usage_error(error, "name a capture file, or - for standard input");
    if (options->file_count > 0 && options->list_rules)
        return usage_error(error, "--list-rules checks nothing, so it takes no file");
    if (options->list_rules && options->format != FORMAT_TEXT && options->format != FORMAT_JSON)
        return usage_error(error, "--list-rules writes text or json");
    if (dashes > 1)
        return usage_error(error, "standard input can be read only once");
    if (options->follow && (options->file_count != 1 || options->join))
        return usage_error(error, "--follow takes one file or pipe, and joins its rotations by itself");
    if (options->follow && options->format != FORMAT_TEXT && options->format != FORMAT_JSON)
        return usage_error(error, "--follow writes text or json");
    if (options->follow && options->for_tshark->len > 0)
        return usage_error(error, "-o %s needs tshark, which --follow cannot use",
                           (const char *)options->for_tshark->pdata[0]);
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        if (options->policy.allowed[rule] && options->policy.denied[rule])
            return usage_error(error, "%s is named by both --allow and --deny", rdm1_rules[rule].name);
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, GError **error)
{
    const struct cli_command *command = cli_begin(&rdm1check_program, &argc, &argv);
    struct cli_words words;

    *options = (struct options){.engine = rdm1_default_options(),
                                .ports = g_new0(struct rdm1_ports, 1),
                                .policy = RDM1_DEFAULT_POLICY,
                                .jobs = g_get_num_processors(),
                                .for_tshark = g_ptr_array_new()};
    options->engine.ports = options->ports;
    if (!cli_parse(command, argc, argv, options, &words, error))
        return false;
    options->files = words.operands;
    options->file_count = words.operand_count;
    return check_combinations(options, error);
}

void options_clear(struct options *options)
{
    g_ptr_array_unref(options->for_tshark);
    g_free(options->ports);
}
