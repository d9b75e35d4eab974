/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Wireshark's RPCoRDMA dissector would give NFS the reduced message, and then perhaps the whole one too. On
 * connections that the engine follows it still runs, for its own fields, but without RPC behind it.
 */
#ifndef RDM1_DISSECTOR_RPCORDMA_H
#define RDM1_DISSECTOR_RPCORDMA_H

#include "dissector/compat.h"

/* After RPCoRDMA's own handoff, as every plugin's is. */
void rpcordma_handoff(int proto);

#endif
