/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "process_group.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/messages.h"
#include "link/endpoint/deadline.h"

enum {
    /* A process that has not ended this long after SIGKILL is stuck in the kernel. */
    KILL_MS = 500,
    POLL_US = 2000,
    /* A shell whose child was killed by a signal exits with this number plus the signal's number. */
    SHELL_SIGNAL_BASE = 128,
    LAST_STANDARD_SIGNAL = 31,
};

bool process_group_start(struct process_group *group, char **argv, const char *address, int stderr_fd)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "RDM1_ADDRESS", address, TRUE);
    g_autoptr(GError) error = NULL;
    /* The new process group is in the background, so a read from the terminal would stop it. */
    int no_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const struct child_plan plan = {(const char *const *)argv, (const char *const *)environment,
                                    .fds = {no_input, STDERR_FILENO, stderr_fd}};
    struct child child;

    /* A script's background processes become conform's children, so that their exit statuses can be read. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!child_start(&child, &plan, &error))
        say("cannot run %s: %s", argv[0], error->message);
    if (no_input >= 0)
        close(no_input);
    *group = (struct process_group){.id = error ? 0 : child.pid};
    return !error;
}

/* Returns the signal that killed the process or, by the shell's convention, its child; otherwise 0. */
static int signal_of(int status)
{
    int number = WEXITSTATUS(status) - SHELL_SIGNAL_BASE;

    return WIFSIGNALED(status) ? WTERMSIG(status) : number > 0 && number <= LAST_STANDARD_SIGNAL ? number : 0;
}

/*
 * A script normally stops its background processes with one of these signals, so they do not count as
 * failures.
 */
static bool is_clean_up(int status)
{
    int number = signal_of(status);

    return number == SIGTERM || number == SIGKILL || number == SIGINT || number == SIGHUP;
}

void process_group_poll(struct process_group *group)
{
    int status = 0;

    for (pid_t pid; group->id && (pid = waitpid(-group->id, &status, WNOHANG)) != 0;) {
        if (pid < 0) {
            group->id = 0; /* the group is empty, so its id may be reused */
        } else if (pid == group->id) {
            group->exited = true;
            group->status = status;
        } else if (!group->orphan_status && !is_clean_up(status)) {
            group->orphan_status = status;
        }
    }
}

static int failure_of(const struct process_group *group)
{
    return group->exited && !group->status ? group->orphan_status : group->status;
}

bool process_group_failed(const struct process_group *group)
{
    return failure_of(group) != 0;
}

bool process_group_crashed(const struct process_group *group)
{
    return signal_of(failure_of(group)) != 0;
}

char *process_group_describe_end(const struct process_group *group)
{
    const char *who =
        group->status || !group->orphan_status ? "the command" : "the command's background process";
    int status = failure_of(group), number = signal_of(status);

    if (WIFSIGNALED(status))
        return g_strdup_printf("%s was ended by signal %d (%s)", who, number, g_strsignal(number));
    if (number)
        return g_strdup_printf("%s exited with status %d, which is how a shell reports signal %d (%s)", who,
                               WEXITSTATUS(status), number, g_strsignal(number));
    return g_strdup_printf("%s exited with status %d", who, WEXITSTATUS(status));
}

static void signal_group(struct process_group *group, int number, int wait_ms)
{
    int64_t deadline = deadline_in(wait_ms);

    if (group->id)
        kill(-group->id, number);
    for (process_group_poll(group); group->id && clock_now() < deadline; process_group_poll(group))
        g_usleep(POLL_US);
}

void process_group_end(struct process_group *group, int grace_ms)
{
    signal_group(group, SIGTERM, grace_ms);
    signal_group(group, SIGKILL, KILL_MS);
    group->id = 0;
}
