/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "child.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "messages.h"
#include "signals.h"

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNALLED = 128,
};

static void prepare_helper(void *data)
{
    const struct child_plan *plan = data;

    /* Call `prepare` first, because a change of user clears the parent-death signal. */
    if (plan->prepare)
        plan->prepare(plan->context);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
}

bool child_start(struct child *child, const struct child_plan *plan, GError **error)
{
    const GSpawnFlags input = plan->fds[0] < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : G_SPAWN_DEFAULT;

    *child = (struct child){0};
    return g_spawn_async_with_pipes_and_fds(
        plan->folder, plan->argv, plan->environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | input,
        prepare_helper, (void *)plan, plan->fds[0], plan->fds[1], plan->fds[2], NULL, NULL, 0, &child->pid,
        NULL, NULL, NULL, error);
}

static int run_when_released(int gate, char **argv, bool spare_stdout)
{
    char go;

    if (read(gate, &go, 1) != 1)
        return EXIT_SUCCESS;
    if (spare_stdout)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(argv[0], argv);

    const int number = errno;
    say("cannot run %s: %s", argv[0], g_strerror(number));
    return number == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

bool child_hold(struct child *child, char **argv, bool spare_stdout, bool (*prepare)(GError **error),
                GError **error)
{
    int ends[2];
    const pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;

    if (pid < 0) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot run %s: %s", argv[0],
                    g_strerror(errno));
        return false;
    }
    if (pid == 0) {
        GError *failure = NULL;

        close(ends[0]);
        _exit(prepare(&failure) ? run_when_released(ends[1], argv, spare_stdout) : say_error(failure));
    }
    close(ends[1]);
    *child = (struct child){.pid = pid, .held = true, .gate = ends[0]};
    return true;
}

void child_release(struct child *child)
{
    if (child->pid)
        send(child->gate, "", 1, MSG_NOSIGNAL);
}

void child_signal(const struct child *child, int number)
{
    if (child->pid)
        kill(child->held ? child->pid : -child->pid, number);
}

static bool reap(struct child *child, int flags)
{
    if (TEMP_FAILURE_RETRY(waitpid(child->pid, &child->status, flags)) == 0)
        return false;
    child->pid = 0;
    if (child->held)
        close(child->gate);
    return true;
}

bool child_poll(struct child *child)
{
    const int sent = child->pid && child->held ? signals_take_sent() : 0;

    if (sent)
        child_signal(child, sent);
    return child->pid && reap(child, WNOHANG);
}

void child_wait(struct child *child)
{
    if (child->pid && !child->held)
        reap(child, 0);
    if (child->pid)
        shutdown(child->gate, SHUT_WR);
    while (child->pid && !child_poll(child))
        signals_wait(NULL, 0, G_USEC_PER_SEC);
}

int child_exit_status(const struct child *child)
{
    return WIFSIGNALED(child->status) ? STATUS_SIGNALLED + WTERMSIG(child->status)
                                      : WEXITSTATUS(child->status);
}
