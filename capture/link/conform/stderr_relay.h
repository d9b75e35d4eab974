/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A pipe for the command's standard error. A thread copies it to conform's own, and keeps the last bytes. */
#ifndef RDM1_LINK_CONFORM_STDERR_RELAY_H
#define RDM1_LINK_CONFORM_STDERR_RELAY_H

/* Returns NULL, and prints why, when it fails. */
struct stderr_relay *stderr_relay_new(void);
void stderr_relay_free(struct stderr_relay *relay);

/* The pipe's writing end. */
int stderr_relay_fd(const struct stderr_relay *relay);
/* The last lines written since the previous call, made printable, for g_strfreev. NULL without any. */
char **stderr_relay_take_tail(struct stderr_relay *relay);

#endif
