/* SPDX-License-Identifier: GPL-2.0-or-later */
/* ping --fault: breaks one rule on purpose, and prints how the server reacts. */
#ifndef RDM1_LINK_FAULT_H
#define RDM1_LINK_FAULT_H

#include "peer.h"

/* Returns true if the fault was sent and the server survived it. `connection` may be closed and reopened. */
bool fault_run(const struct run *run, struct connection *connection);

#endif
