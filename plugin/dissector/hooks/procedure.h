/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Wireshark's own dissectors know of RPC programs. */
#ifndef RDM1_DISSECTOR_PROCEDURE_H
#define RDM1_DISSECTOR_PROCEDURE_H

#include "dissector/compat.h"

#include "core/nfs/procedure.h"

/* The engine's name, or Wireshark's for a program that the engine does not know. Returns `name`. */
const char *procedure_name(const struct rdm1_procedure *procedure, char name[RDM1_NAME_SIZE]);
/* Whether the RPC dissector decodes calls to this program. */
bool program_is_decoded(uint32_t program);

#endif
