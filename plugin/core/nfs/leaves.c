/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "leaves.h"

#include "attributes.h"
#include "notation.h"

/* clang-format off */
static const struct rdm1_nfs_field
    auth_sys[] = {AUTHSYS_PARMS, END},
    gss_credential[] = {NUMBERS(4), OPAQUE(CREDENTIAL), END},
    gss_checksum[] = {OPAQUE(CREDENTIAL), END},
    gss_encrypted[] = {OPAQUE(OPAQUE_BODY), END},
    tag[] = {OPAQUE(TAG), END};
/* clang-format on */

struct visit {
    struct rdm1_span message;
    rdm1_nfs_visitor *visitor;
    void *context;
    uint64_t done; /* the bytes that have been visited */
    uint64_t
        limit; /* no leaf goes past this: the end of the message, or of the opaque that is being visited */
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Visits the bytes from the last leaf up to `end` as one leaf. */
static void visit_as(struct visit *v, enum rdm1_nfs_type type, uint64_t end, bool ddp_eligible)
{
    end = least(end, v->limit);
    if (end <= v->done)
        return;

    struct rdm1_nfs_leaf leaf = {
        type, (uint32_t)v->done, (uint32_t)(end - v->done),
        (uint32_t)(least(end, v->message.captured) - least(v->done, v->message.captured)), ddp_eligible};
    v->done = end;
    v->visitor(v->context, &leaf);
}

static void visit_up_to(struct visit *v, enum rdm1_nfs_type type, uint64_t end)
{
    visit_as(v, type, end, false);
}

/*
 * Visits the words that a cursor has read outside leaves: lengths, counts, discriminants, operations and
 * statuses.
 */
static void visit_words_read(struct visit *v, const struct xdr_cursor *c)
{
    visit_up_to(v, RDM1_NFS_NUMBER, least(c->at, c->size));
}

static void visit_value(struct visit *v, const struct rdm1_nfs_value *value)
{
    visit_up_to(v, RDM1_NFS_NUMBER, value->at);
    visit_as(v, value->field->type, value->at + value->size, value->field->shape == RDM1_XDR_ITEM);
    visit_up_to(v, RDM1_NFS_PADDING, value->at + xdr_round_up(value->size));
}

/* Visits `fields`, which begin after the last leaf and may reach as far as `end`. */
static void visit_fields(struct visit *v, const struct rdm1_nfs_field *fields, uint64_t end)
{
    const uint64_t limit = v->limit;
    struct xdr_cursor c = {v->message.bytes, least(end, v->message.captured), v->done};
    struct rdm1_nfs_path path = {.next = fields};
    struct rdm1_nfs_value value;

    v->limit = least(limit, end);
    while (rdm1_nfs_step(&path, &c, RDM1_NFS_EVERY_LEAF, &value) == RDM1_STEP_LEAF)
        visit_value(v, &value);
    visit_words_read(v, &c);
    v->limit = limit;
}

/* Visits the attribute values that can be separated. The caller visits the rest as one leaf. */
static void visit_attributes(struct visit *v, const struct xdr_cursor *message,
                             const struct rdm1_nfs_value *bitmap, const struct rdm1_nfs_value *values)
{
    const uint64_t limit = v->limit;
    struct rdm1_nfs_attributes attributes;
    struct rdm1_nfs_value value;

    v->limit = least(limit, values->at + values->size);
    rdm1_nfs_attributes_begin(&attributes, message, bitmap, values);
    while (rdm1_nfs_next_attribute_leaf(&attributes, &value))
        visit_value(v, &value);
    visit_words_read(v, &attributes.cursor);
    v->limit = limit;
}

/* Visits the header's words up to an opaque_auth, and then its body, as `fields` if they are given. */
static void visit_auth(struct visit *v, struct rdm1_rpc_auth auth, const struct rdm1_nfs_field *fields)
{
    const uint64_t end = (uint64_t)auth.at + auth.length;

    visit_up_to(v, RDM1_NFS_NUMBER, auth.at);
    if (fields)
        visit_fields(v, fields, end);
    visit_up_to(v, RDM1_NFS_CREDENTIAL, end);
    visit_up_to(v, RDM1_NFS_PADDING, xdr_round_up(end));
}

static struct rdm1_nfs_end visit_body(struct visit *v, struct rdm1_nfs_body *body,
                                      enum rdm1_rpc_protection protection)
{
    struct rdm1_nfs_walk *walk = &body->walk;
    struct rdm1_nfs_value value = {0}, bitmap = {0};

    /* If a Read chunk lies before the first operation, everything after its position is displaced. */
    v->limit =
        walk->cursor.size < body->captured && !xdr_inside(&walk->cursor) ? walk->cursor.size : body->length;
    visit_up_to(v, RDM1_NFS_NUMBER, body->start + (walk->table.compound && walk->results ? XDR_WORD : 0));
    if (walk->table.compound)
        visit_fields(v, tag, body->length);
    while (rdm1_nfs_enter_operation(walk)) {
        while (rdm1_nfs_next_leaf(walk, RDM1_NFS_EVERY_LEAF, &value)) {
            if (walk->stop == RDM1_NFS_AT_ITEM && rdm1_nfs_place_item(body))
                continue;
            /* A leaf ends at a stray Read chunk, which holds the rest of it. */
            v->limit = walk->cursor.size < body->captured ? walk->cursor.size : body->length;
            if (value.field->type == RDM1_NFS_BITMAP)
                bitmap = value;
            if (value.field->type == RDM1_NFS_ATTRIBUTE_VALUES)
                visit_attributes(v, &walk->cursor, &bitmap, &value);
            visit_value(v, &value);
        }
    }
    v->limit = v->message.length;
    visit_words_read(v, &walk->cursor);
    if (protection == RDM1_RPC_INTEGRITY) {
        visit_up_to(v, RDM1_NFS_UNKNOWN, xdr_round_up(body->length));
        visit_fields(v, gss_checksum, v->message.length);
    }
    return rdm1_nfs_body_end(body, &value);
}

/* Visits what follows the RPC header. Without a `body` to walk, `end` says why. */
static struct rdm1_nfs_end visit_rest(struct visit *v, struct rdm1_nfs_body *body,
                                      enum rdm1_rpc_protection protection, struct rdm1_nfs_end end)
{
    if (body)
        end = visit_body(v, body, protection);
    else if (end.how == RDM1_NFS_ENCRYPTED)
        visit_fields(v, gss_encrypted, v->message.length);
    visit_up_to(v, RDM1_NFS_UNKNOWN, v->message.length);
    return end;
}

struct rdm1_nfs_end rdm1_nfs_visit_call(struct rdm1_span message, const struct rdm1_message *header,
                                        rdm1_nfs_visitor *visit, void *context)
{
    const struct rdm1_rpc_call rpc = rdm1_rpc_read_call(message);
    const uint32_t flavor = rpc.credential.flavor;
    struct visit v = {message, visit, context, 0, message.length};
    struct rdm1_nfs_body body;
    struct rdm1_nfs_end end = {0};
    bool opened = rdm1_nfs_open_call(&body, message, header, &rpc, &end);

    visit_auth(&v, rpc.credential,
               flavor == RDM1_AUTH_SYS     ? auth_sys
               : flavor == RDM1_RPCSEC_GSS ? gss_credential
                                           : NULL);
    visit_auth(&v, rpc.verifier, NULL);
    /* In an unknown header, only the XID, the type and the RPC version have been read. */
    if (rpc.ending == RDM1_RPC_HEADER_UNKNOWN)
        visit_up_to(&v, RDM1_NFS_NUMBER, rpc.rpc_version != 0 ? 3 * XDR_WORD : 2 * XDR_WORD);
    else if (rpc.ending != RDM1_RPC_HEADER_COMPLETE)
        visit_up_to(&v, RDM1_NFS_NUMBER, message.captured);
    return visit_rest(&v, opened ? &body : NULL, rpc.protection, end);
}

struct rdm1_nfs_end rdm1_nfs_visit_reply(struct rdm1_span message, const struct rdm1_message *header,
                                         const struct rdm1_procedure *procedure,
                                         enum rdm1_rpc_protection protection, rdm1_nfs_visitor *visit,
                                         void *context)
{
    const struct rdm1_rpc_reply rpc = rdm1_rpc_read_reply(message);
    struct visit v = {message, visit, context, 0, message.length};
    struct rdm1_nfs_body body;
    struct rdm1_nfs_end end = {0};
    bool opened = rdm1_nfs_open_reply(&body, message, header, &rpc, procedure, protection, &end);

    visit_auth(&v, rpc.verifier, NULL);
    if (rpc.status != RDM1_RPC_NO_STATUS)
        visit_up_to(&v, RDM1_NFS_NUMBER, (uint64_t)rpc.details + rpc.details_size);
    else
        visit_up_to(&v, RDM1_NFS_NUMBER,
                    rpc.ending == RDM1_RPC_HEADER_UNKNOWN ? 2 * XDR_WORD : message.captured);
    return visit_rest(&v, opened ? &body : NULL, protection, end);
}
