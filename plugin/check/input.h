/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file or a pipe, which can be read again from its start if it turns out to need tshark. */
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
    int fd;           /* -1 until it is opened */
    bool is_pipe;
    off_t start, size; /* of a file */
    GByteArray *kept;  /* all that a pipe has given, or NULL once that is over INPUT_MAX_KEPT */
    size_t replayed;   /* how much of `kept` has been read since input_start */
    int destination;   /* a pipe that the input is copied to, or -1; the input ends when nobody reads that */
};

void input_init(struct input *input, const char *path);
void input_clear(struct input *input);
bool input_can_restart(const struct input *input);
/* Opens the input, or goes back to its start. */
bool input_start(struct input *input, GError **error);
/* Closes a file that can be opened again, since a set may have thousands of files. */
void input_rest(struct input *input);

/*
 * Milliseconds for which a pipe is still read after a stop signal, or -1 before one. A recorder that got the
 * same signal has one second to write its last packets.
 */
int input_time_left(void);
/* As read(2). A pipe ends when input_time_left runs out. */
ssize_t input_read(void *context, void *bytes, size_t size);
/* How much of a file has been read, from 0 to 1, by this process or by tshark. */
double input_share(const struct input *input);

#endif
