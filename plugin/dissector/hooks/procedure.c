/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "procedure.h"

#include <epan/dissectors/packet-rpc.h>
#include <epan/prefs-int.h>
#include <epan/prefs.h>
#include <stdio.h>

static const char *value_name(const header_field_info *field, uint32_t value)
{
    if (!field || !field->strings)
        return NULL;
    if (field->display & BASE_EXT_STRING)
        return try_val_to_str_ext(value, (value_string_ext *)field->strings);
    return try_val_to_str(value, field->strings);
}

const char *procedure_name(const struct rdm1_procedure *procedure, char name[RDM1_NAME_SIZE])
{
    /*
     * The NFS dissector registers callback programs as it meets them, so Wireshark's names for those would
     * depend on the pass.
     */
    bool ours = rdm1_operation_name(procedure) || procedure->operation != 0 ||
                procedure->program >= RDM1_TRANSIENT_PROGRAMS;
    const rpc_prog_info_value *program =
        ours ? NULL : g_hash_table_lookup(rpc_progs, GUINT_TO_POINTER(procedure->program));

    if (!program)
        return rdm1_procedure_name(procedure, name);

    int field = program->procedure_hfs && procedure->version < program->procedure_hfs->len
                    ? g_array_index(program->procedure_hfs, int, procedure->version)
                    : 0;
    const char *known =
        field > 0 ? value_name(proto_registrar_get_nth((unsigned)field), procedure->number) : NULL;
    if (known)
        snprintf(name, RDM1_NAME_SIZE, "%sv%u %s", program->progname, procedure->version, known);
    else
        snprintf(name, RDM1_NAME_SIZE, "%sv%u procedure %u", program->progname, procedure->version,
                 procedure->number);
    return name;
}

bool program_is_decoded(uint32_t program)
{
    if (g_hash_table_contains(rpc_progs, GUINT_TO_POINTER(program)))
        return true;

    pref_t *any = prefs_find_preference(prefs_find_module("rpc"), "dissect_unknown_programs");
    return program != 0 && any && prefs_get_bool_value(any, pref_current);
}
