/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers the protocols rdm1, rfc8166 and verbs, and the entry points through which packets reach them. */
#ifndef RDM1_DISSECTOR_PROTOCOLS_H
#define RDM1_DISSECTOR_PROTOCOLS_H

void protocols_register(void);
void protocols_handoff(void);

#endif
