/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "table.h"

#include <inttypes.h>

const struct cli_group cli_common_options = {
    "General",
    (const struct cli_option[]){
        {"help", .letter = 'h', .help = "show a summary of the options, and exit"},
        {"version", .help = "show the version, and exit"},
        {0},
    },
};

const struct cli_command *cli_command_named(const struct cli_program *program, const char *name)
{
    CLI_EACH (cli_command, command, program->commands)
        if (g_strcmp0((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static void add_groups(GPtrArray *groups, const struct cli_command *command)
{
    CLI_EACH (cli_group, group, command->groups)
        if (!g_ptr_array_find(groups, *group, NULL))
            g_ptr_array_add(groups, (void *)*group);
}

GPtrArray *cli_groups_of(const struct cli_program *program, const struct cli_command *command)
{
    GPtrArray *groups = g_ptr_array_new();

    if (command)
        add_groups(groups, command);
    else
        CLI_EACH (cli_command, each, program->commands)
            add_groups(groups, *each);
    g_ptr_array_add(groups, (void *)&cli_common_options);
    return groups;
}

GPtrArray *cli_options_of(const struct cli_program *program, const struct cli_command *command)
{
    g_autoptr(GPtrArray) groups = cli_groups_of(program, command);
    GPtrArray *options = g_ptr_array_new();

    for (guint i = 0; i < groups->len; i++)
        CLI_EACH_OPTION (option, (const struct cli_group *)groups->pdata[i])
            g_ptr_array_add(options, (void *)option);
    return options;
}

char *cli_range_of(const struct cli_option *option)
{
    if (option->amount.unit)
        return g_strdup_printf("from %.15g to %.15g", option->amount.min, option->amount.max);
    return option->max ? g_strdup_printf("from %" PRIu64 " to %" PRIu64, option->min, option->max) : NULL;
}
