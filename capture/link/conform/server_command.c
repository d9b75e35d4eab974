/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "server_command.h"

#include "process_group.h"
#include "stderr_relay.h"

struct server_command {
    const struct run *run;
    struct stderr_relay *stderr_relay;
    struct process_group group;
    unsigned starts;
};

struct server_command *server_command_new(const struct run *run)
{
    struct stderr_relay *relay = stderr_relay_new();

    if (!relay)
        return NULL;

    struct server_command *command = g_new(struct server_command, 1);
    *command = (struct server_command){run, relay, .starts = 0};
    return command;
}

bool server_command_start(struct server_command *command)
{
    const struct run *run = command->run;
    bool started =
        process_group_start(&command->group, run->options.command_words,
                            address_format(&g_array_index(run->remote, union link_address, 0)).text,
                            stderr_relay_fd(command->stderr_relay));

    command->starts += started;
    return started;
}

bool server_command_failed(struct server_command *command)
{
    if (command)
        process_group_poll(&command->group);
    return command && process_group_failed(&command->group);
}

char *server_command_failure(const struct server_command *command)
{
    return process_group_describe_end(&command->group);
}

/*
 * Ends COMMAND's process group. Returns a new string that says how COMMAND ended: by itself, or on conform's
 * signal.
 */
static char *end(struct server_command *command)
{
    struct process_group *group = &command->group;
    bool by_itself = server_command_failed(command) || !group->id;
    g_autofree char *before = by_itself ? process_group_describe_end(group) : NULL;

    process_group_end(group, command->run->options.timeout_ms);
    if (by_itself)
        return g_steal_pointer(&before);

    g_autofree char *after =
        group->exited ? process_group_describe_end(group) : g_strdup("the command did not end");
    return g_strconcat("conform sent SIGTERM, and ", after, NULL);
}

void server_command_note_crash(struct server_command *command, struct outcome *outcome)
{
    bool failed = server_command_failed(command);
    g_autofree char *how = end(command);

    outcome_append(outcome, "%s%s", failed ? "a crash: " : "", how);
    outcome->command_failed = true;
    outcome->stderr_tail = stderr_relay_take_tail(command->stderr_relay);
}

char *server_command_finish(struct server_command *command)
{
    unsigned starts = command->starts;
    g_autofree char *how = starts > 0 ? end(command) : NULL;

    stderr_relay_free(command->stderr_relay);
    g_free(command);
    return how ? g_strdup_printf("started %u time%s; in the end %s", starts, rdm1_plural(starts), how) : NULL;
}
