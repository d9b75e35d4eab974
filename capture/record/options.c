/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "options.h"

#include "cli.h"
#include "file/block.h"

enum {
    DEFAULT_BUFFER_KIB = 32 << 10,
    MAX_BUFFER_KIB = 2000 << 10,
};

static const struct option names[] = {
    {"interface", required_argument, NULL, 'i'},
    {"write", required_argument, NULL, 'w'},
    {"count", required_argument, NULL, 'c'},
    {"snapshot-length", required_argument, NULL, 's'},
    {"buffer-size", required_argument, NULL, 'B'},
    {"no-promiscuous-mode", no_argument, NULL, 'p'},
    {"duration", required_argument, NULL, OPTION_DURATION},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"force", no_argument, NULL, OPTION_FORCE},
    {"rotate-size", required_argument, NULL, OPTION_ROTATE_SIZE},
    {"rotate-seconds", required_argument, NULL, OPTION_ROTATE_SECONDS},
    {"keep", required_argument, NULL, OPTION_KEEP},
    COMMON_OPTIONS,
    {0},
};

static bool read_count(const char *name, guint64 least, guint64 most, uint64_t *value, GError **error)
{
    guint64 number = 0;

    if (!g_ascii_string_to_unsigned(optarg, 10, least, most, &number, NULL))
        return usage_error(
            error, "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not '%s'",
            name, least, most, optarg);
    *value = number;
    return true;
}

static bool read_amount(const char *name, const char *unit, double scale, uint64_t *value, GError **error)
{
    char *end = NULL;
    const double number = g_ascii_strtod(optarg, &end);

    if (*end || !(number >= 0.01 && number <= 1e9))
        return usage_error(error, "%s takes a number of %s from 0.01 to 1000000000, not '%s'", name, unit,
                           optarg);
    *value = (uint64_t)(number * scale);
    return true;
}

bool options_take(struct options *options, int option, GError **error)
{
    switch (option) {
    case 'i':
        if (options->interface)
            return usage_error(error, "-i can be given once; '-i any' records every interface");
        options->interface = optarg;
        return true;
    case 'w':
        options->path = optarg;
        return true;
    case 'c':
        return read_count("-c", 1, G_MAXINT64, &options->count, error);
    case 's':
        return read_count("-s", 0, PCAPNG_MAX_SNAPLEN, &options->snaplen, error);
    case 'B':
        return read_count("-B", 1, MAX_BUFFER_KIB, &options->buffer_kib, error);
    case 'p':
        options->no_promiscuous = true;
        return true;
    case OPTION_DURATION:
        return read_amount("--duration", "seconds", 1e9, &options->duration_ns, error);
    case OPTION_DEVICE:
        options->device = optarg;
        return true;
    case OPTION_FORCE:
        options->force = true;
        return true;
    case OPTION_ROTATE_SIZE:
        return read_amount("--rotate-size", "megabytes", 1e6, &options->rotate_bytes, error);
    case OPTION_ROTATE_SECONDS:
        return read_amount("--rotate-seconds", "seconds", 1e9, &options->rotate_ns, error);
    default:
        return read_count("--keep", 1, G_MAXINT32, &options->keep, error);
    }
}

bool options_parse(struct options *options, int argc, char **argv, GError **error)
{
    /* Split first: getopt would mix the words of the filter with those of the command. */
    for (int i = 1; i < argc; i++) {
        if (g_str_equal(argv[i], "--")) {
            options->command = argv + i + 1;
            argv[i] = NULL;
            argc = i;
        }
    }
    for (int option; (option = next_option(argc, argv, "hi:w:c:s:B:p", names)) != -1;)
        if (!options_take(options, option, error))
            return false;

    const bool rotates = options->rotate_bytes || options->rotate_ns;
    if (!options->interface && optind < argc && !options->path)
        return usage_error(error, "'%s' is not a subcommand; there are devices and annotate", argv[optind]);
    if (!options->interface || !*options->interface)
        return usage_error(error, "name the interface to record with -i");
    if (!options->path || !*options->path)
        return usage_error(error, "name the file to write with -w");
    if (options->command && !options->command[0])
        return usage_error(error, "a command must follow --");
    if (options->keep && !rotates)
        return usage_error(error, "--keep needs --rotate-size or --rotate-seconds");
    if (rotates && g_str_equal(options->path, "-"))
        return usage_error(error, "standard output cannot be rotated; give -w a file");
    options->filter = optind < argc ? g_strjoinv(" ", argv + optind) : NULL;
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

/* A receive takes 16 KiB however short its packet, so the default is the deepest ring there can be. */
size_t options_ring_size(const struct options *options)
{
    return (size_t)(options->buffer_kib ? options->buffer_kib : MAX_BUFFER_KIB) << 10;
}
