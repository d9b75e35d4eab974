/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An input file or pipe, which can be read again from its start if it turns out to need tshark. */
#ifndef RDM1_CHECK_INPUT_H
#define RDM1_CHECK_INPUT_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#define CHECK_ERROR g_quark_from_static_string("rdm1check")

enum {
    INPUT_MAX_KEPT = 1 << 20
};

struct input {
    const char *path; /* "-" is standard input */
    int fd;           /* -1 until the input is opened */
    bool is_pipe;
    off_t start, size; /* for a regular file: the offset at which reading began, and the size */
    GByteArray *kept;  /* every byte read from a pipe, or NULL once that exceeds INPUT_MAX_KEPT */
    size_t replayed;   /* how much of `kept` has been read since input_start */
    /* A pipe that the input is copied to, or -1; the input ends when that pipe's reader does. */
    int destination;
};

void input_init(struct input *input, const char *path);
void input_clear(struct input *input);
bool input_can_restart(const struct input *input);
/* Opens the input, or goes back to its start. */
bool input_start(struct input *input, GError **error);
/* Closes the input if it can be opened again, since a set may have thousands of files. */
void input_release(struct input *input);

/*
 * The milliseconds for which a pipe is still read after a stop signal, or -1 before such a signal. A recorder
 * that got the same signal has one second to write its last packets.
 */
int input_time_left(void);
/* Works like read(2). A pipe ends when input_time_left reaches 0. */
ssize_t input_read(void *context, void *bytes, size_t size);
/* The fraction of a file that this process or tshark has read. */
double input_fraction_read(const struct input *input);

#endif
