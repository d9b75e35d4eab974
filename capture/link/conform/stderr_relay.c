/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stderr_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/messages.h"
#include "core/base/printable.h"

enum {
    /* Enough for the message of a panic or an exception, and a backtrace of about twenty lines. */
    TAIL_SIZE = 2048
};

struct stderr_relay {
    int pipe[2];
    /* An eventfd that stops the thread; EOF may never come, since a stray process can hold the pipe. */
    int closing;
    GThread *thread;
    GMutex lock; /* guards reading the pipe, and the members below */
    GString *tail;
    bool cut;
};

/*
 * Copies only the bytes that are in the pipe now, so that a COMMAND that never stops writing cannot hold the
 * lock for ever.
 */
static void copy_waiting(struct stderr_relay *relay)
{
    int waiting = 0;

    if (ioctl(relay->pipe[0], FIONREAD, &waiting) != 0 || waiting <= 0)
        return;

    g_autofree char *bytes = g_malloc((size_t)waiting);
    ssize_t size = read(relay->pipe[0], bytes, (size_t)waiting);
    if (size <= 0)
        return;
    fwrite(bytes, 1, (size_t)size, stderr);
    g_string_append_len(relay->tail, bytes, size);
    if (relay->tail->len > TAIL_SIZE) {
        g_string_erase(relay->tail, 0, (gssize)(relay->tail->len - TAIL_SIZE));
        relay->cut = true;
    }
}

static void *keep_copying(void *data)
{
    struct stderr_relay *relay = data;
    struct pollfd fds[] = {{relay->pipe[0], POLLIN, 0}, {relay->closing, POLLIN, 0}};

    while (!fds[1].revents) {
        poll(fds, G_N_ELEMENTS(fds), -1);
        g_mutex_lock(&relay->lock);
        copy_waiting(relay);
        g_mutex_unlock(&relay->lock);
    }
    return NULL;
}

struct stderr_relay *stderr_relay_new(void)
{
    struct stderr_relay *relay = g_new0(struct stderr_relay, 1);

    relay->closing = eventfd(0, EFD_CLOEXEC);
    if (relay->closing < 0 || pipe2(relay->pipe, O_CLOEXEC) != 0) {
        say("cannot make a pipe for the command: %s", g_strerror(errno));
        if (relay->closing >= 0)
            close(relay->closing);
        g_free(relay);
        return NULL;
    }
    g_mutex_init(&relay->lock);
    relay->tail = g_string_new(NULL);
    relay->thread = g_thread_new("stderr", keep_copying, relay);
    return relay;
}

void stderr_relay_free(struct stderr_relay *relay)
{
    eventfd_write(relay->closing, 1);
    g_thread_join(relay->thread);
    close(relay->closing);
    close(relay->pipe[0]);
    close(relay->pipe[1]);
    g_mutex_clear(&relay->lock);
    g_string_free(relay->tail, TRUE);
    g_free(relay);
}

int stderr_relay_fd(const struct stderr_relay *relay)
{
    return relay->pipe[1];
}

static char **printable_lines(const GString *bytes, bool cut)
{
    g_autoptr(GString) text = g_string_new(cut ? "..." : "");

    /* Replace NULs, which would end the string early, and tabs, which indent stack traces. */
    for (const char *byte = bytes->str; byte < bytes->str + bytes->len; byte++) {
        if (*byte == '\0' || *byte == '\t')
            g_string_append(text, *byte ? "    " : "\\x00");
        else
            g_string_append_c(text, *byte);
    }
    if (!*g_strchomp(text->str))
        return NULL;

    char **lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = rdm1_printable(g_strchomp(raw));
    }
    return lines;
}

char **stderr_relay_take_tail(struct stderr_relay *relay)
{
    g_mutex_lock(&relay->lock);
    copy_waiting(relay);

    char **lines = printable_lines(relay->tail, relay->cut);
    g_string_truncate(relay->tail, 0);
    relay->cut = false;
    g_mutex_unlock(&relay->lock);
    return lines;
}
