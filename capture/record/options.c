/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "options.h"

#include "cli/messages.h"
#include "cli/parse.h"
#include "cli/rule_names.h"
#include "cli/values.h"
#include "core/analysis/judge.h"
#include "file/block.h"

enum {
    DEFAULT_BUFFER_KIB = 32 << 10,
    DEFAULT_MEMORY_MIB = 256,
    DEFAULT_AFTER_SECONDS = 5,
    MAX_BUFFER_KIB = 2000 << 10,
};

#define NOT_GIVEN UINT64_MAX
#define READ(reader, member) CLI_READ(reader, struct options, member)

static bool read_interface(const struct cli_option *option, const char *text, void *field, GError **error)
{
    if (*(const char **)field)
        return usage_error(error, "-i can be given once; '-i any' records every interface");
    return cli_text(option, text, field, error);
}

const struct cli_group recording_options = {
    "Recording",
    (const struct cli_option[]){
        {"interface", "NAME", .letter = 'i', READ(read_interface, interface),
         .help = "a network interface, `any`, or an adapter as DEVICE[:PORT]", .more = "See ADAPTERS.",
         .completer = "echo any; command ls /sys/class/net 2>/dev/null; " COMPLETE_DEVICES},
        {"write", "FILE", .letter = 'w', READ(cli_text, path), .names_file = true,
         .help = "the file or FIFO to write; `-` is standard output"},
        {"count", "N", .letter = 'c', READ(cli_number, count), .min = 1, .max = INT64_MAX,
         .help = "stop after N packets"},
        {"duration", "SECONDS", READ(cli_amount, duration_ns), .amount = {"seconds", 0.01, 1e9, 1e9},
         .help = "stop after this long"},
        {"headers-only", READ(cli_flag, headers_only),
         .help = "keep every header that rdm1check reads, and leave out the file data",
         .more = "See SHARING."},
        {"force", READ(cli_flag, force), .help = "replace FILE, or remove the files of an earlier rotation",
         .more = "A file numbered 10000 or higher is removed only if its section comment shows that "
                 "rdm1cap's rotation wrote it."},
        {0},
    },
};

const struct cli_group interface_options = {
    "The interface",
    (const struct cli_option[]){
        {"snapshot-length", "BYTES", .letter = 's', READ(cli_number, snaplen), .max = PCAPNG_MAX_SNAPLEN,
         .help = "the number of bytes to keep of each packet; the default is 262144, which 0 also selects"},
        {"buffer-size", "KIB", .letter = 'B', READ(cli_number, buffer_kib), .min = 1, .max = MAX_BUFFER_KIB,
         .help = "the size of the capture buffer; the default is 32768, or on an adapter the most that its "
                 "queues can hold",
         .more = "Raise it if packets are dropped."},
        {"no-promiscuous-mode", .letter = 'p', READ(cli_flag, no_promiscuous),
         .help = "do not make the interface promiscuous"},
        {"device", "NAME[:PORT]", READ(cli_text, device), .completer = COMPLETE_DEVICES,
         .help = "the RDMA port to name in the metadata; the default is the port that carries the interface"},
        {0},
    },
};

const struct cli_group rotation_options = {
    "Rotation",
    (const struct cli_option[]){
        {"rotate-size", "MB", READ(cli_amount, rotate_bytes), .amount = {"megabytes", 0.01, 1e9, 1e6},
         .help = "start a new file before the current one exceeds this many million bytes",
         .more = "With rotation, `trace.pcapng` stands for `trace-00001.pcapng`, `trace-00002.pcapng` and so "
                 "on."},
        {"rotate-seconds", "SECONDS", READ(cli_amount, rotate_ns), .amount = {"seconds", 0.01, 1e9, 1e9},
         .help = "start a new file at this interval, even if no packets arrive"},
        {"keep", "N", READ(cli_number, keep), .min = 1, .max = INT32_MAX,
         .help = "keep only the newest N files of this recording"},
        {0},
    },
};

const struct cli_group trouble_options = {
    "Waiting for trouble",
    (const struct cli_option[]){
        {"on-trouble", READ(cli_flag, on_trouble),
         .help = "write nothing until a finding would fail rdm1check, or SIGUSR1 comes; then write what led "
                 "to it",
         .more = "See TROUBLE."},
        {"memory", "MIB", READ(cli_number, memory_mib), .min = 1, .max = 1 << 20,
         .help = "the memory for packets, and so the largest size of the file; the default is 256"},
        {"after", "SECONDS", READ(cli_amount, after_ns), .amount = {"seconds", 0, 86400, 1e9},
         .help = "how long to go on recording once trouble has come; the default is 5"},
        {"stall", "SECONDS", READ(cli_amount, stall_ms), .amount = {"seconds", 0.001, 3600e3, 1e3},
         .help = "as for rdm1check; the file remembers it"},
        {"allow", "NAME[,NAME...]", READ(cli_rule_names, policy.allowed), .completer = COMPLETE_RULES,
         .help = "findings that are no trouble"},
        {"deny", "NAME[,NAME...]", READ(cli_rule_names, policy.denied), .completer = COMPLETE_RULES,
         .help = "notes that are trouble too"},
        {0},
    },
};

static bool names_a_rule(const bool named[RULE_COUNT])
{
    return memchr(named, true, RULE_COUNT) != NULL;
}

static bool complete_trouble_options(struct options *options, GError **error)
{
    if (!options->on_trouble &&
        (options->memory_mib || options->after_ns != NOT_GIVEN || options->stall_ms ||
         names_a_rule(options->policy.allowed) || names_a_rule(options->policy.denied)))
        return usage_error(error, "--memory, --after, --stall, --allow and --deny need --on-trouble");
    if (options->on_trouble && (options->rotate_bytes || options->rotate_ns))
        return usage_error(error, "--on-trouble writes one file, which cannot be rotated");
    options->memory_mib = options->memory_mib ? options->memory_mib : DEFAULT_MEMORY_MIB;
    options->after_ns =
        options->after_ns != NOT_GIVEN ? options->after_ns : DEFAULT_AFTER_SECONDS * NS_PER_SECOND;
    options->stall_ms = options->stall_ms ? options->stall_ms : RDM1_DEFAULT_STALL_MS;
    return true;
}

bool options_parse(struct options *options, const struct cli_command *command, int argc, char **argv,
                   GError **error)
{
    struct cli_words words;

    options->after_ns = NOT_GIVEN;
    options->policy = RDM1_DEFAULT_POLICY;
    if (!cli_parse(command, argc, argv, options, &words, error))
        return false;

    const bool rotates = options->rotate_bytes || options->rotate_ns;
    if (!options->interface && words.operand_count > 0 && !options->path)
        return cli_refuse_command(words.operands[0], error);
    if (!options->interface || !*options->interface)
        return usage_error(error, "name the interface to record with -i");
    if (!options->path || !*options->path)
        return usage_error(error, "name the file to write with -w");
    if (options->keep && !rotates)
        return usage_error(error, "--keep needs --rotate-size or --rotate-seconds");
    if (rotates && g_str_equal(options->path, "-"))
        return usage_error(error, "standard output cannot be rotated; give -w a file");
    if (!complete_trouble_options(options, error))
        return false;
    options->command = words.child;
    options->filter = words.operand_count > 0 ? g_strjoinv(" ", words.operands) : NULL;
    return true;
}

uint32_t options_snaplen(const struct options *options)
{
    return options->snaplen ? (uint32_t)options->snaplen : PCAPNG_MAX_SNAPLEN;
}

size_t options_buffer_size(const struct options *options)
{
    return (size_t)(options->buffer_kib ? options->buffer_kib : DEFAULT_BUFFER_KIB) << 10;
}

/* A receive takes 16 KiB however short its packet is, so the default is the largest possible ring. */
size_t options_ring_size(const struct options *options)
{
    return (size_t)(options->buffer_kib ? options->buffer_kib : MAX_BUFFER_KIB) << 10;
}
