/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "options.h"

#include <getopt.h>

#include "preferences.h"
#include "rule_names.h"

enum {
    MAX_JOBS = 1024
};

const char options_help[] =
    "Usage: rdm1check [OPTION...] FILE...\n"
    "\n"
    "Says whether captures of RPC-over-RDMA (RDM1, RoCE, iWARP, InfiniBand) keep to\n"
    "RFC 8166, who broke it, and why a link failed. A FILE of - is standard input.\n"
    "\n"
    "The verdict:\n"
    "  --fail-on SEVERITY        fail from here up: error, warning (default) or note\n"
    "  --allow NAME[,NAME...]    report these findings, but do not fail on them\n"
    "  --deny NAME[,NAME...]     fail on these findings, whatever their severity\n"
    "  --judge END               fail only on the findings of client, server or\n"
    "                            ADDRESS[:PORT]\n"
    "  --min-coverage PERCENT    exit 2 if fewer of the calls could be fully judged\n"
    "  --max-latency MS          fail when a reply takes longer than this\n"
    "  --stall SECONDS           the wait that makes a call stalled or hung (default 10)\n"
    "  --inline-threshold BYTES  the largest message that a peer may send inline\n"
    "\n"
    "Input and output:\n"
    "  --format FORMAT           text (default), json or junit\n"
    "  --join                    check rotated files as one capture\n"
    "  --port N                  read this TCP and UDP port as RDM1, whatever it carries\n"
    "  -o, --preference NAME:VALUE  set a Wireshark preference, such as rdm1.encoding:xdr\n"
    "  -j, --jobs N              check N files at a time (default: one for each processor)\n"
    "  --list-rules              list every finding and exit\n"
    "  --version                 show the version and exit\n"
    "  -h, --help                show this help and exit\n"
    "\n"
    "Examples:\n"
    "  rdm1check link.pcapng\n"
    "  rdm1check --allow unanswered_call --min-coverage 95 link.pcapng\n"
    "  rdm1check --format junit captures/*.pcapng >rdm1.xml\n"
    "  rdm1check --join soak_*.pcapng\n"
    "  xz -dc link.pcap.xz | rdm1check -\n"
    "\n"
    "Exit status: 0 every capture passed, 1 a capture failed, 2 a capture could not be\n"
    "checked or there was a usage error.\n";

enum {
    OPTION_FORMAT = 256,
    OPTION_FAIL_ON,
    OPTION_ALLOW,
    OPTION_DENY,
    OPTION_JUDGE,
    OPTION_MIN_COVERAGE,
    OPTION_MAX_LATENCY,
    OPTION_STALL,
    OPTION_INLINE_THRESHOLD,
    OPTION_JOIN,
    OPTION_PORT,
    OPTION_LIST_RULES,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"fail-on", required_argument, NULL, OPTION_FAIL_ON},
    {"allow", required_argument, NULL, OPTION_ALLOW},
    {"deny", required_argument, NULL, OPTION_DENY},
    {"judge", required_argument, NULL, OPTION_JUDGE},
    {"min-coverage", required_argument, NULL, OPTION_MIN_COVERAGE},
    {"max-latency", required_argument, NULL, OPTION_MAX_LATENCY},
    {"stall", required_argument, NULL, OPTION_STALL},
    {"inline-threshold", required_argument, NULL, OPTION_INLINE_THRESHOLD},
    {"join", no_argument, NULL, OPTION_JOIN},
    {"port", required_argument, NULL, OPTION_PORT},
    {"preference", required_argument, NULL, 'o'},
    {"jobs", required_argument, NULL, 'j'},
    {"list-rules", no_argument, NULL, OPTION_LIST_RULES},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static bool read_judged(struct options *options, const char *word, GError **error)
{
    struct rdm1_policy *policy = &options->policy;

    options->judged = word;
    policy->judged = g_ascii_strcasecmp(word, "client") == 0   ? RDM1_JUDGE_CLIENT
                     : g_ascii_strcasecmp(word, "server") == 0 ? RDM1_JUDGE_SERVER
                                                               : RDM1_JUDGE_ADDRESS;
    return policy->judged != RDM1_JUDGE_ADDRESS || rdm1_endpoint_parse(word, &policy->address) ||
           refuse_value(error, "--judge", "client, server or a numeric ADDRESS[:PORT]", word);
}

static bool read_thousandths(const char *option, const char *word, const char *wanted, uint32_t *number,
                             GError **error)
{
    double value = 0;

    if (!read_decimal(option, word, 0.001, 3600e3, wanted, &value, error))
        return false;
    *number = (uint32_t)(value * 1e3 + 0.5);
    return true;
}

static bool take(struct options *options, int option, const char *word, GError **error)
{
    static const char *const formats[] = {
        [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_JUNIT] = "junit"};
    static const char *const severities[] = {
        [RDM1_NOTE] = "note", [RDM1_WARNING] = "warning", [RDM1_ERROR] = "error"};
    struct rdm1_analysis_options *analysis = &options->engine.analysis;

    switch (option) {
    case OPTION_FORMAT:
        return read_choice("--format", word, formats, &options->format, error);
    case OPTION_FAIL_ON:
        return read_choice("--fail-on", word, severities, &options->policy.fail_on, error);
    case OPTION_ALLOW:
        return read_rule_names(word, options->policy.allowed, error);
    case OPTION_DENY:
        return read_rule_names(word, options->policy.denied, error);
    case OPTION_JUDGE:
        return read_judged(options, word, error);
    case OPTION_MIN_COVERAGE:
        return read_decimal("--min-coverage", word, 0, 100, "a percentage from 0 to 100, without the sign",
                            &options->min_coverage, error);
    case OPTION_MAX_LATENCY:
        return read_thousandths("--max-latency", word, "milliseconds from 0.001 to 3600000, without a unit",
                                &analysis->max_latency_us, error);
    case OPTION_STALL:
        return read_thousandths("--stall", word, "seconds from 0.001 to 3600000, without a unit",
                                &analysis->stall_ms, error);
    case OPTION_INLINE_THRESHOLD:
        return read_number("--inline-threshold", word, 1, UINT32_MAX, &analysis->inline_threshold, error);
    case OPTION_PORT:
        return read_ports("--port", word, 1, options->ports->forced[RDM1_TCP], error) &&
               read_ports("--port", word, 1, options->ports->forced[RDM1_UDP], error);
    case 'o':
        return preferences_set(options, word, error);
    case 'j':
        return read_number("--jobs", word, 1, MAX_JOBS, &options->jobs, error);
    case OPTION_JOIN:
        options->join = true;
        return true;
    default:
        options->task = MAX(options->task, option == OPTION_LIST_RULES ? TASK_LIST_RULES
                                           : option == OPTION_VERSION  ? TASK_VERSION
                                                                       : TASK_HELP);
        return true;
    }
}

static bool check_together(const struct options *options, GError **error)
{
    bool listing = options->task == TASK_LIST_RULES;
    unsigned dashes = 0;
    enum rdm1_rule_id both = 0;

    for (size_t i = 0; i < options->file_count; i++)
        dashes += g_str_equal(options->files[i], "-") != 0;
    while (both < RULE_COUNT && !(options->policy.allowed[both] && options->policy.denied[both]))
        both++;
    if (options->file_count == 0 && !listing)
        g_set_error_literal(error, CHECK_ERROR, 0, "name a capture file, or - for standard input");
    else if (options->file_count > 0 && listing)
        g_set_error_literal(error, CHECK_ERROR, 0, "--list-rules checks nothing, so it takes no file");
    else if (listing && options->format == FORMAT_JUNIT)
        g_set_error_literal(error, CHECK_ERROR, 0, "--list-rules writes text or json");
    else if (dashes > 1)
        g_set_error_literal(error, CHECK_ERROR, 0, "standard input can be read only once");
    else if (both < RULE_COUNT)
        g_set_error(error, CHECK_ERROR, 0, "%s is named by both --allow and --deny", rdm1_rules[both].name);
    return !*error;
}

bool options_parse(struct options *options, int argc, char **argv, GError **error)
{
    *options = (struct options){.engine = rdm1_default_options(),
                                .ports = g_new0(struct rdm1_ports, 1),
                                .policy = RDM1_DEFAULT_POLICY,
                                .jobs = g_get_num_processors(),
                                .for_tshark = g_ptr_array_new()};
    options->engine.ports = options->ports;
    for (int option; (option = getopt_long(argc, argv, ":ho:j:", long_options, NULL)) != -1;) {
        if (option == ':')
            g_set_error(error, CHECK_ERROR, 0, "%s needs a value", argv[optind - 1]);
        else if (option == '?' && optopt != 0 && optopt != 'h' && optopt < OPTION_FORMAT)
            g_set_error(error, CHECK_ERROR, 0, "unknown option -%c", optopt);
        else if (option == '?')
            g_set_error(error, CHECK_ERROR, 0, "unknown option %s", argv[optind - 1]);
        if (*error || !take(options, option, optarg, error))
            return false;
    }
    options->files = argv + optind;
    options->file_count = (size_t)(argc - optind);
    return options->task > TASK_LIST_RULES || check_together(options, error);
}

void options_clear(struct options *options)
{
    g_ptr_array_unref(options->for_tshark);
    g_free(options->ports);
}
