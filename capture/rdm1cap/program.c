/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "program.h"

#include <pcap/pcap.h>
#include <stdio.h>
#include <stdlib.h>

#include "edit/commands.h"
#include "record/commands.h"

static void print_version(void)
{
    printf("rdm1cap " RDM1_VERSION "\n%s\n", pcap_lib_version());
}

const struct cli_program rdm1cap_program = {
    .name = "rdm1cap",
    .summary = "Records packets as pcapng, with metadata on the RDMA adapter and port.\n"
               "Its files are readable only by the user who ran it, even under sudo.\n"
               "FILTER is a capture filter, as for tcpdump. With a COMMAND, rdm1cap records\nwhile the "
               "COMMAND runs, and exits with the COMMAND's status.\n",
    .notes = "Examples:\n"
             "  rdm1cap -i eth0 -w roce.pcapng udp port 4791\n"
             "  rdm1cap -i mlx5_0:1 -w adapter.pcapng\n"
             "  rdm1cap -i lo -w test.pcapng -- ./run-tests\n"
             "  rdm1cap -i eth0 -w soak.pcapng --rotate-size 500 --keep 10\n"
             "  rdm1cap -i mlx5_0:1 -w trouble.pcapng --on-trouble\n"
             "  rdm1cap -i any -w - -c 100 | tshark -r -\n"
             "\n"
             "Exit status: 0 success, 1 a failure or trouble, 2 a usage error. See rdm1cap(1).\n",
    .commands =
        (const struct cli_command *const[]){
            &record_command,
            &devices_command,
            &annotate_command,
            &cut_command,
            &scrub_command,
            NULL,
        },
    .print_version = print_version,
    .failure_status = EXIT_FAILURE,
};
