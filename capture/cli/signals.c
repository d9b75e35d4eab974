/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

static struct signals_plan plan;
static int stop_event = -1;
static atomic_bool stop_asked, stops_on_interrupt, got_usr1, signal_arrived;
static atomic_uint stop_signals;
static atomic_int sent;

static bool is_ending(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static void end_process(int number)
{
    if (plan.tidy)
        plan.tidy();
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number); /* process 1 of a container is not killed by a signal that it raises itself */
}

static void on_signal(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    if (is_ending(number)) {
        if (stop_signals++ >= MAX(plan.stops, number == SIGINT && stops_on_interrupt ? 1U : 0U))
            end_process(number);
        if (info->si_code != SI_KERNEL)
            sent = number;
        signals_ask_stop();
    }
    if (number == SIGUSR1)
        got_usr1 = true;
    if (stop_asked && plan.interrupts_calls)
        alarm(1);
    signal_arrived = true;
}

static void catch_signal(int number)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NOCLDSTOP}, before;

    if (number == SIGCHLD || !plan.interrupts_calls)
        action.sa_flags |= SA_RESTART;
    /* end_process raises the signal inside the handler, so the signal must not be blocked there. */
    if (is_ending(number))
        action.sa_flags |= SA_NODEFER;
    sigaction(number, NULL, &before);
    if (before.sa_handler != SIG_IGN || !is_ending(number) || (plan.stops > 0 && number != SIGHUP))
        sigaction(number, &action, NULL);
}

bool signals_catch(const struct signals_plan *chosen)
{
    /*
     * SIGXFSZ and SIGPIPE are caught instead of ignored, so that a child process starts with their default
     * actions.
     */
    static const int always[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGXFSZ};

    plan = *chosen;
    if (stop_event < 0)
        stop_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
        catch_signal(always[i]);
    if (plan.interrupts_calls)
        catch_signal(SIGALRM);
    if (plan.survives_broken_pipe)
        catch_signal(SIGPIPE);
    if (plan.catches_usr1)
        catch_signal(SIGUSR1);
    return stop_event >= 0;
}

bool signals_got_usr1(void)
{
    return got_usr1;
}

void signals_stop_on_interrupt(void)
{
    stops_on_interrupt = true;
}

void signals_ask_stop(void)
{
    const int saved = errno;

    stop_asked = true;
    eventfd_write(stop_event, 1);
    errno = saved;
}

bool signals_stop_asked(void)
{
    return stop_asked;
}

int signals_stop_fd(void)
{
    return stop_event;
}

int signals_take_sent(void)
{
    return atomic_exchange(&sent, 0);
}

void signals_wait(struct pollfd *fds, nfds_t count, gint64 microseconds)
{
    sigset_t all, before;

    /*
     * Block signals until ppoll, so that none can arrive between the test of `signal_arrived` and the sleep.
     */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    microseconds = atomic_exchange(&signal_arrived, false) ? 0 : MAX(microseconds, 0);

    const struct timespec limit = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000};
    ppoll(fds, count, &limit, &before);
    sigprocmask(SIG_SETMASK, &before, NULL);
}
