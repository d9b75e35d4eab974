/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap's main function, which dispatches to the subcommand. */
#include <unistd.h>

#include "cli/messages.h"
#include "cli/parse.h"
#include "program.h"
#include "record/commands.h"
#include "record/privilege.h"

static bool is_extcap_call(int argc, char **argv)
{
    for (int i = 1; i < argc && !g_str_equal(argv[i], "--"); i++)
        if (g_str_has_prefix(argv[i], "--extcap-"))
            return true;
    return false;
}

int main(int argc, char **argv)
{
    const struct cli_command *command = cli_begin(&rdm1cap_program, &argc, &argv);
    GError *error = NULL;

    if (geteuid() != getuid() || getegid() != getgid()) {
        say("will not run set-user-ID or set-group-ID; `setcap cap_net_raw=ep` grants all that it needs");
        return EXIT_FAILURE;
    }
    /* Only a recording needs CAP_NET_RAW, and it drops the capability itself once its source is open. */
    if (command != &record_command)
        return privilege_confine(&error) ? command->run(argc, argv) : say_error(error);
    return (is_extcap_call(argc, argv) ? &extcap_command : command)->run(argc, argv);
}
