/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli.h"

#include <errno.h>
#include <pcap/pcap.h>
#include <stdio.h>

#include "core/base/printable.h"

#define TRY_HELP "Try 'rdm1cap --help'.\n"

static const char help[] = "Usage: rdm1cap -i INTERFACE -w FILE [OPTION...] [FILTER...] [-- COMMAND...]\n"
                           "       rdm1cap devices [--json]\n"
                           "       rdm1cap annotate [OPTION...] IN OUT\n"
                           "\n"
                           "Records a link as pcapng that names the RDMA adapter and port behind it.\n"
                           "Only the user who ran it, also under sudo, can read the files that it writes.\n"
                           "\n"
                           "Recording:\n"
                           "  -i, --interface NAME      network interface, 'any', or adapter[:port]\n"
                           "  -w, --write FILE          where to write; - is standard output\n"
                           "  -c, --count N             stop after N packets\n"
                           "      --duration SECONDS    stop after this long\n"
                           "  -s, --snapshot-length N   bytes to keep of each packet (default 262144)\n"
                           "  -B, --buffer-size KIB     size of the capture buffer (default 32768; on an\n"
                           "                            adapter, as much as it allows)\n"
                           "  -p, --no-promiscuous-mode leave the interface's mode alone\n"
                           "      --device NAME[:PORT]  the RDMA port (default: the one behind INTERFACE)\n"
                           "      --rotate-size MB      start a new file before one outgrows this\n"
                           "      --rotate-seconds S    start a new file this often\n"
                           "      --keep N              keep only the newest N rotated files\n"
                           "      --force               replace FILE, or remove an earlier rotation's files\n"
                           "  FILTER                    a capture filter, as for tcpdump\n"
                           "  -- COMMAND                record while COMMAND runs, and return its status\n"
                           "\n"
                           "devices lists this host's RDMA devices and ports:\n"
                           "      --json                as JSON, which annotate --from reads\n"
                           "\n"
                           "annotate copies a pcap or pcapng file, and adds the same metadata:\n"
                           "      --device NAME[:PORT]  the RDMA port (default: found by interface name)\n"
                           "      --from DEVICES.json   use another host's devices\n"
                           "  -i, --interface NAME|N    annotate only this interface of the capture\n"
                           "      --replace             replace a measured port, or add another host's\n"
                           "      --force               overwrite OUT\n"
                           "\n"
                           "  -h, --help                show this help\n"
                           "      --version             show the version\n"
                           "\n"
                           "Examples:\n"
                           "  rdm1cap -i eth0 -w roce.pcapng udp port 4791\n"
                           "  rdm1cap -i mlx5_0:1 -w adapter.pcapng\n"
                           "  rdm1cap -i lo -w test.pcapng -- ./run-tests\n"
                           "  rdm1cap -i eth0 -w soak.pcapng --rotate-size 500 --keep 10\n"
                           "  rdm1cap -i any -w - -c 100 | tshark -r -\n"
                           "  rdm1cap annotate --from server.json --device mlx5_0:1 old.pcap new.pcapng\n"
                           "\n"
                           "Exit status: 0 success, 1 the work failed, 2 a usage error. See rdm1cap(1).\n";

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *line = rdm1_printable(text);
    fprintf(stderr, "rdm1cap: %s\n", line);
}

void say_problems(const struct verbs_inventory *inventory)
{
    for (guint i = 0; i < inventory->problems->len; i++)
        say("%s", (const char *)inventory->problems->pdata[i]);
}

int report(GError *error)
{
    const bool usage = error->domain == G_OPTION_ERROR;

    say("%s", error->message);
    g_error_free(error);
    if (usage)
        fputs(TRY_HELP, stderr);
    return usage ? EXIT_USAGE : EXIT_FAILURE;
}

bool usage_error(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return false;
}

int next_option(int argc, char **argv, const char *letters, const struct option *names)
{
    static char program[] = "rdm1cap";

    argv[0] = program; /* getopt's messages begin with it */
    const int option = getopt_long(argc, argv, letters, names, NULL);
    switch (option) {
    case 'h':
        fputs(help, stdout);
        exit(finish_printing());
    case 'V':
        printf("rdm1cap " RDM1_VERSION "\n%s\n", pcap_lib_version());
        exit(finish_printing());
    case '?':
        fputs(TRY_HELP, stderr);
        exit(EXIT_USAGE);
    default:
        return option;
    }
}

int finish_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    say("cannot write to standard output: %s", g_strerror(errno));
    return EXIT_FAILURE;
}
