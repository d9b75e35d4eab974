/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The error messages that say why an adapter's port cannot be recorded, and what to do instead. */
#ifndef RDM1_RECORD_REFUSAL_H
#define RDM1_RECORD_REFUSAL_H

#include <glib.h>

#include "core/base/port_text.h"

/* Returns advice on how to record the port without its sniffer. */
char *refusal_alternative(const struct rdm1_port *port);

void refuse_software(const struct rdm1_port *port, GError **error);

/* Sets *error from `failure`, the error of verbs_sniffer_open, and frees `failure`. Returns false. */
bool refuse_failure(const struct rdm1_port *port, GError *failure, GError **error);

#endif
