/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A pipe for COMMAND's standard error. A thread copies the pipe to conform's own standard error, and keeps
 * the last bytes for the report.
 */
#ifndef RDM1_LINK_CONFORM_STDERR_RELAY_H
#define RDM1_LINK_CONFORM_STDERR_RELAY_H

/* Returns NULL, and prints why, on failure. */
struct stderr_relay *stderr_relay_new(void);
void stderr_relay_free(struct stderr_relay *relay);

/* Returns the write end of the pipe. */
int stderr_relay_fd(const struct stderr_relay *relay);
/*
 * Returns the last lines written since the previous call, made printable, or NULL if there are none. Free
 * them with g_strfreev.
 */
char **stderr_relay_take_tail(struct stderr_relay *relay);

#endif
