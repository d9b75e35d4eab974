/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Signal handling. SIGINT, SIGTERM and SIGHUP either request an orderly stop, or end the process at once.
 *
 * A signal that the parent process set to SIG_IGN stays ignored, except SIGINT and SIGTERM when the plan has
 * stops: a shell ignores SIGINT in every background job, yet scripts use it to stop their recorders.
 */
#ifndef RDM1_CLI_SIGNALS_H
#define RDM1_CLI_SIGNALS_H

#include <glib.h>
#include <poll.h>
#include <stdbool.h>

struct signals_plan {
    /* Runs in the handler of a signal that ends the process, so it must be async-signal-safe. May be NULL. */
    void (*tidy)(void);
    /*
     * The number of signals that request a stop; the next one ends the process. 0 for none, G_MAXUINT for
     * all.
     */
    unsigned stops;
    /*
     * After a stop request, a blocking system call fails with EINTR every second. Otherwise calls are
     * restarted.
     */
    bool interrupts_calls;
    /* A write to a broken pipe fails with EPIPE. A write past the file-size limit always fails with EFBIG. */
    bool survives_broken_pipe;
    /* SIGUSR1 sets signals_got_usr1, and does not end the process. */
    bool catches_usr1;
};

/*
 * Installs the handlers. Returns false, with errno set, if signals_stop_fd could not be created; everything
 * else works even then.
 */
bool signals_catch(const struct signals_plan *plan);
/* From now on the first SIGINT requests a stop, even if the plan's `stops` is 0. */
void signals_stop_on_interrupt(void);

/* Requests a stop as a signal would. Async-signal-safe. */
void signals_ask_stop(void);
bool signals_stop_asked(void);
bool signals_got_usr1(void);
/*
 * Returns a descriptor that stays readable after the first stop request. Any number of threads may poll it.
 */
int signals_stop_fd(void);

/*
 * Returns, once, the stop signal that another process has sent; otherwise 0. Signals from the terminal are
 * excluded, because they already reach the whole process group.
 */
int signals_take_sent(void);

/*
 * Polls `fds`, but returns at once if any caught signal, such as SIGCHLD, has arrived since the last call.
 * Only one thread may use it.
 */
void signals_wait(struct pollfd *fds, nfds_t count, gint64 microseconds);

#endif
