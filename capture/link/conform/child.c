/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "child.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "link/endpoint/deadline.h"
#include "link/process.h"

enum {
    /* A process that SIGKILL has not ended by then is stuck in the kernel. */
    KILL_MS = 500,
    POLL_US = 2000,
    /* A shell exits with this number plus that of the signal which ended its child. */
    SHELL_SIGNAL_BASE = 128,
    LAST_STANDARD_SIGNAL = 31,
};

static void prepare(void *stderr_fd)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(*(int *)stderr_fd, STDERR_FILENO);
    /* rdm1link ignores these two signals, and the command would inherit that across the exec. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

bool child_start(struct child *child, char **argv, const char *address, int stderr_fd)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "RDM1_ADDRESS", address, TRUE);
    g_autoptr(GError) error = NULL;

    *child = (struct child){0};
    /* A script's background processes become conform's children, so that their exit statuses can be read. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    if (!g_spawn_async(NULL, argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare,
                       &stderr_fd, &child->group, &error))
        say("cannot run %s: %s", argv[0], error->message);
    return !error;
}

/* The signal that ended a process or, by a shell's convention, that process's child; otherwise 0. */
static int signal_of(int status)
{
    int number = WEXITSTATUS(status) - SHELL_SIGNAL_BASE;

    return WIFSIGNALED(status) ? WTERMSIG(status) : number > 0 && number <= LAST_STANDARD_SIGNAL ? number : 0;
}

/* A script ends the helpers that it has started with one of these signals, which is no failure. */
static bool is_clean_up(int status)
{
    int number = signal_of(status);

    return number == SIGTERM || number == SIGKILL || number == SIGINT || number == SIGHUP;
}

void child_poll(struct child *child)
{
    int status = 0;

    for (pid_t pid; child->group && (pid = waitpid(-child->group, &status, WNOHANG)) != 0;) {
        if (pid < 0) {
            child->group = 0; /* the group is empty, so its id may be reused */
        } else if (pid == child->group) {
            child->exited = true;
            child->status = status;
        } else if (!child->orphan_status && !is_clean_up(status)) {
            child->orphan_status = status;
        }
    }
}

static int failure_of(const struct child *child)
{
    return child->exited && !child->status ? child->orphan_status : child->status;
}

bool child_failed(const struct child *child)
{
    return failure_of(child) != 0;
}

bool child_crashed(const struct child *child)
{
    return signal_of(failure_of(child)) != 0;
}

char *child_describe_end(const struct child *child)
{
    const char *who =
        child->status || !child->orphan_status ? "the command" : "the command's background process";
    int status = failure_of(child), number = signal_of(status);

    if (WIFSIGNALED(status))
        return g_strdup_printf("%s was ended by signal %d (%s)", who, number, g_strsignal(number));
    if (number)
        return g_strdup_printf("%s exited with status %d, which is how a shell reports signal %d (%s)", who,
                               WEXITSTATUS(status), number, g_strsignal(number));
    return g_strdup_printf("%s exited with status %d", who, WEXITSTATUS(status));
}

static void signal_group(struct child *child, int number, int wait_ms)
{
    int64_t deadline = deadline_in(wait_ms);

    if (child->group)
        kill(-child->group, number);
    for (child_poll(child); child->group && clock_now() < deadline; child_poll(child))
        g_usleep(POLL_US);
}

void child_end(struct child *child, int grace_ms)
{
    signal_group(child, SIGTERM, grace_ms);
    signal_group(child, SIGKILL, KILL_MS);
    child->group = 0;
}
