/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/signals.h"

void input_init(struct input *input, const char *path)
{
    *input = (struct input){path, .fd = -1, .destination = -1};
}

static void close_input(struct input *input)
{
    if (input->fd >= 0)
        close(input->fd);
    input->fd = -1;
}

void input_clear(struct input *input)
{
    close_input(input);
    g_clear_pointer(&input->kept, g_byte_array_unref);
}

static bool open_input(struct input *input, GError **error)
{
    struct stat status;

    input->fd = g_str_equal(input->path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                              : open(input->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (input->fd < 0 || fstat(input->fd, &status) != 0) {
        g_set_error_literal(error, CHECK_ERROR, 0, g_strerror(errno));
    } else if (S_ISREG(status.st_mode)) {
        input->start = lseek(input->fd, 0, SEEK_CUR);
        input->size = status.st_size;
    } else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        input->is_pipe = true;
        input->kept = g_byte_array_new();
        signals_stop_on_interrupt();
    } else if (S_ISDIR(status.st_mode)) {
        g_set_error_literal(error, CHECK_ERROR, 0, "is a directory; name the captures in it");
    } else {
        g_set_error(error, CHECK_ERROR, 0, "is a %s, not a capture file or a pipe",
                    isatty(input->fd) ? "terminal" : "device");
    }
    if (*error)
        close_input(input);
    return !*error;
}

bool input_can_restart(const struct input *input)
{
    return !input->is_pipe || input->kept;
}

bool input_start(struct input *input, GError **error)
{
    input->replayed = 0;
    if (input->fd < 0)
        return open_input(input, error);
    if (!input_can_restart(input))
        g_set_error_literal(error, CHECK_ERROR, 0, "a pipe cannot be read again; save the capture to a file");
    else if (!input->is_pipe && lseek(input->fd, input->start, SEEK_SET) < 0)
        g_set_error_literal(error, CHECK_ERROR, 0, g_strerror(errno));
    return !*error;
}

void input_release(struct input *input)
{
    if (!input->is_pipe && !g_str_equal(input->path, "-"))
        close_input(input);
}

int input_time_left(void)
{
    static _Atomic gint64 deadline;

    if (!signals_stop_asked())
        return -1;

    gint64 now = g_get_monotonic_time(), unset = 0;
    atomic_compare_exchange_strong(&deadline, &unset, now + G_USEC_PER_SEC);
    return (int)(MAX(deadline - now, 0) / 1000);
}

/* Waits until the pipe is readable. Returns false if reading should stop. */
static bool await_bytes(const struct input *input)
{
    for (int timeout; (timeout = input_time_left()) != 0;) {
        struct pollfd fds[] = {{input->fd, POLLIN, 0},
                               {input->destination, 0, 0},
                               {timeout < 0 ? signals_stop_fd() : -1, POLLIN, 0}};

        if (poll(fds, G_N_ELEMENTS(fds), timeout) > 0 && (fds[0].revents || fds[1].revents))
            return !fds[1].revents;
    }
    return false;
}

ssize_t input_read(void *context, void *bytes, size_t size)
{
    struct input *input = context;

    if (input->kept && input->replayed < input->kept->len) {
        size = MIN(size, input->kept->len - input->replayed);
        memcpy(bytes, input->kept->data + input->replayed, size);
        input->replayed += size;
        return (ssize_t)size;
    }
    if (input->is_pipe && !await_bytes(input))
        return 0;

    ssize_t count = read(input->fd, bytes, size);
    if (count > 0 && input->kept && input->kept->len + (size_t)count > INPUT_MAX_KEPT)
        g_clear_pointer(&input->kept, g_byte_array_unref);
    if (count > 0 && input->kept)
        input->replayed = g_byte_array_append(input->kept, bytes, (guint)count)->len;
    return count;
}

double input_fraction_read(const struct input *input)
{
    return input->size > 0 ? MIN((double)lseek(input->fd, 0, SEEK_CUR) / (double)input->size, 1) : 0;
}
