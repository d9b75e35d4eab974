/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SIGINT, SIGTERM and SIGHUP either ask the program to stop, or end it at once. A signal that the program's
 * parent has made it ignore stays ignored, unless it is SIGINT or SIGTERM and the plan stops on it: a shell
 * ignores SIGINT for every background job, and scripts stop their recorders with it all the same.
 */
#ifndef RDM1_CLI_SIGNALS_H
#define RDM1_CLI_SIGNALS_H

#include <glib.h>
#include <poll.h>
#include <stdbool.h>

struct signals_plan {
    /* Runs in the handler of a signal that ends the process, so it must be async-signal-safe. May be NULL. */
    void (*tidy)(void);
    /* How many signals ask for a stop; the next one ends the process. 0 for none, G_MAXUINT for all. */
    unsigned stops;
    /* After a stop, a system call that blocks fails with EINTR every second. Otherwise calls are restarted.
     */
    bool interrupts_calls;
    /* A write to a broken pipe fails with EPIPE. A write past the file-size limit always fails with EFBIG. */
    bool survives_broken_pipe;
};

/* False and errno if signals_stop_fd could not be made; all else works even then. */
bool signals_catch(const struct signals_plan *plan);
/* From now on the first SIGINT asks for a stop, although the plan has none. */
void signals_stop_on_interrupt(void);

/* Asks for a stop as a signal would. Async-signal-safe. */
void signals_ask_stop(void);
bool signals_stop_asked(void);
/* Readable from the first stop on, for any number of threads. */
int signals_stop_fd(void);

/*
 * Returns a stop signal that another process has sent, once; otherwise 0. A terminal's signals are left out,
 * since they reach the whole process group by themselves.
 */
int signals_take_sent(void);

/* Polls, but returns at once if any caught signal, such as SIGCHLD, came since the last call. For one thread.
 */
void signals_wait(struct pollfd *fds, nfds_t count, gint64 microseconds);

#endif
