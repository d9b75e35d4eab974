/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks up RPC programs in the tables of Wireshark's own dissectors. */
#ifndef RDM1_DISSECTOR_PROCEDURE_H
#define RDM1_DISSECTOR_PROCEDURE_H

#include "dissector/compat.h"

#include "core/nfs/procedure.h"

/*
 * The engine's name for a procedure, or Wireshark's if the engine does not know the program. Returns `name`.
 */
const char *procedure_name(const struct rdm1_procedure *procedure, char name[RDM1_NAME_SIZE]);
/* Whether the RPC dissector decodes calls to this program. */
bool program_is_decoded(uint32_t program);

#endif
