/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

static enum rdm1_rpc_status status_of(struct bytes bytes)
{
    return rdm1_rpc_read_reply(whole(bytes)).status;
}

CASE(a_calls_arguments_follow_its_credential_and_verifier)
{
    struct rdm1_rpc_call c =
        rdm1_rpc_read_call(whole(JOIN(WORDS(9, 0, 2, NFS, 3, 6, 1), opaque(TEXT("12345")), WORDS(0, 0))));

    assert_int_equal(c.xid, 9);
    assert_true(c.program == NFS && c.version == 3 && c.procedure == 6);
    assert_int_equal(c.arguments, 48);
}

CASE(a_call_cut_in_its_credential_has_a_procedure_and_no_arguments)
{
    struct rdm1_rpc_call c = rdm1_rpc_read_call(cut(read3(1), 30));

    assert_int_equal(c.procedure, NFS3_READ);
    assert_int_equal(c.arguments, 0);
}

CASE(a_hostile_credential_length_leads_nowhere)
{
    assert_int_equal(rdm1_rpc_read_call(whole(patched(read3(1), 28, WORDS(UINT32_MAX)))).arguments, 0);
}

CASE(another_rpc_version_has_no_program)
{
    assert_int_equal(rdm1_rpc_read_call(whole(patched(read3(1), 8, WORDS(3)))).program, 0);
}

CASE(gss_wraps_for_integrity_and_privacy_only)
{
    assert_false(rdm1_rpc_read_call(whole(with_gss(1, read3(1)))).wrapped);
    assert_true(rdm1_rpc_read_call(whole(with_gss(2, read3(1)))).wrapped);
    assert_true(rdm1_rpc_read_call(whole(with_gss(3, read3(1)))).wrapped);
}

CASE(the_gss_credential_says_how_the_arguments_are_protected)
{
    static const enum rdm1_rpc_protection by_service[] = {RDM1_RPC_PRIVACY,     RDM1_RPC_UNPROTECTED,
                                                          RDM1_RPC_INTEGRITY,   RDM1_RPC_PRIVACY,
                                                          RDM1_RPC_UNPROTECTED, RDM1_RPC_PRIVACY};

    for (uint32_t service = 0; service < G_N_ELEMENTS(by_service); service++)
        assert_int_equal(rdm1_rpc_read_call(whole(with_gss(service, read3(1)))).protection,
                         by_service[service]);
    for (uint32_t control = 1; control <= 3; control++)
        assert_int_equal(
            rdm1_rpc_read_call(whole(patched(with_gss(2, read3(1)), 36, WORDS(control)))).protection,
            RDM1_RPC_GSS_CONTROL);
    assert_int_equal(rdm1_rpc_read_call(whole(read3(1))).protection, RDM1_RPC_UNPROTECTED);
}

CASE(the_credential_and_the_verifiers_are_located)
{
    struct rdm1_rpc_call c = rdm1_rpc_read_call(
        whole(JOIN(WORDS(9, 0, 2, NFS, 3, 6, 1), opaque(TEXT("12345")), WORDS(6), opaque(TEXT("123")))));
    struct rdm1_rpc_reply r =
        rdm1_rpc_read_reply(whole(JOIN(WORDS(9, 1, 0, 6), opaque(TEXT("12345")), WORDS(2, 3, 4))));

    assert_memory_equal(&c.credential, (&(struct rdm1_rpc_auth){1, 32, 5}), sizeof c.credential);
    assert_memory_equal(&c.verifier, (&(struct rdm1_rpc_auth){6, 48, 3}), sizeof c.verifier);
    assert_memory_equal(&r.verifier, (&(struct rdm1_rpc_auth){6, 20, 5}), sizeof r.verifier);
    assert_int_equal(r.details, 32);
    assert_int_equal(r.details_size, 8);
}

CASE(a_cut_header_differs_from_one_that_ends_early)
{
    struct bytes a_call = with_gss(2, rpc_call(NFS, 3, 0, NO_BYTES)), a_reply = rpc_reply(NO_BYTES);

    for (uint32_t size = 0; size < a_call.size; size++) {
        assert_int_equal(rdm1_rpc_read_call(cut(a_call, size)).ending, RDM1_RPC_HEADER_CUT);
        assert_int_equal(rdm1_rpc_read_call(whole(first(a_call, size))).ending, RDM1_RPC_HEADER_ENDS_EARLY);
    }
    for (uint32_t size = 0; size < a_reply.size; size++) {
        assert_int_equal(rdm1_rpc_read_reply(cut(a_reply, size)).ending, RDM1_RPC_HEADER_CUT);
        assert_int_equal(rdm1_rpc_read_reply(whole(first(a_reply, size))).ending, RDM1_RPC_HEADER_ENDS_EARLY);
    }
    assert_int_equal(rdm1_rpc_read_call(whole(a_call)).ending, RDM1_RPC_HEADER_COMPLETE);
    assert_int_equal(rdm1_rpc_read_reply(whole(a_reply)).ending, RDM1_RPC_HEADER_COMPLETE);
}

CASE(a_header_of_another_type_or_version_is_unknown)
{
    assert_int_equal(rdm1_rpc_read_call(whole(WORDS(9, 0, 3))).ending, RDM1_RPC_HEADER_UNKNOWN);
    assert_int_equal(rdm1_rpc_read_call(whole(WORDS(9, 1))).ending, RDM1_RPC_HEADER_UNKNOWN);
    assert_int_equal(rdm1_rpc_read_reply(whole(WORDS(9, 0))).ending, RDM1_RPC_HEADER_UNKNOWN);
    assert_int_equal(rdm1_rpc_read_reply(whole(WORDS(9, 1, 2, 0))).ending, RDM1_RPC_HEADER_UNKNOWN);
}

CASE(results_follow_the_verifier_and_success)
{
    assert_int_equal(
        rdm1_rpc_read_reply(whole(JOIN(WORDS(9, 1, 0, 6), opaque(TEXT("12345")), WORDS(0, 77)))).results, 32);
    assert_int_equal(rdm1_rpc_read_reply(whole(rpc_failure(4))).results, 0);
}

CASE(statuses_have_the_rfcs_names)
{
    assert_string_equal(rdm1_rpc_status_name(status_of(rpc_failure(4))), "GARBAGE_ARGS");
    assert_string_equal(rdm1_rpc_status_name(status_of(rpc_failure(5))), "SYSTEM_ERR");
    assert_string_equal(rdm1_rpc_status_name(status_of(WORDS(9, 1, 1, 0, 2, 2))), "RPC_MISMATCH");
    assert_string_equal(rdm1_rpc_status_name(status_of(WORDS(9, 1, 1, 1, 5))), "AUTH_ERROR");
    assert_int_equal(status_of(rpc_failure(6)), RDM1_RPC_UNDEFINED_STATUS);
}

CASE(a_reply_that_ends_before_its_status_has_none)
{
    assert_int_equal(status_of(first(rpc_failure(0), 20)), RDM1_RPC_NO_STATUS);
}

CASE(a_record_mark_is_a_last_fragment_as_long_as_the_rest)
{
    struct bytes rpc = with_xid(0x80000001, getattr3());

    assert_true(rdm1_rpc_has_record_mark(whole(JOIN(WORDS(0x80000000 | rpc.size), rpc))));
    assert_false(rdm1_rpc_has_record_mark(whole(rpc)));
}
