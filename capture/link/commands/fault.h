/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ping --fault: breaks one rule on purpose, and prints how the server reacts. */
#ifndef RDM1_LINK_FAULT_H
#define RDM1_LINK_FAULT_H

#include "connection.h"

/* True when the fault was sent and the server survived it. The connection may be a new one afterwards. */
bool fault_run(const struct run *run, struct connection *connection);

#endif
