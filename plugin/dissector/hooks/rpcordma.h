/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Wraps Wireshark's RPCoRDMA dissector, which would give NFS the reduced message, and then perhaps the whole
 * one too. On connections that the engine analyses it still runs, for its own fields, but does not call RPC.
 */
#ifndef RDM1_DISSECTOR_RPCORDMA_H
#define RDM1_DISSECTOR_RPCORDMA_H

#include "dissector/compat.h"

/* This must run after RPCoRDMA's own handoff, as every plugin's handoff does. */
void rpcordma_handoff(int proto);

#endif
