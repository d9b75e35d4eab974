/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fields.h"

#include <string.h>

#include "core/codec/xdr.h"

enum {
    /* No length, count, opcode or status is this large, and every word of text is larger. */
    LARGEST_PLAUSIBLE_NUMBER = 1 << 24
};

static const uint8_t classes[32] = {
    [RDM1_NFS_PADDING] = CLASS_PADDING,
    [RDM1_NFS_NUMBER] = CLASS_NUMBER,
    [RDM1_NFS_BITMAP] = CLASS_NUMBER,
    [RDM1_NFS_STATEID_SEQID] = CLASS_NUMBER,
    [RDM1_NFS_FILE_HANDLE] = CLASS_FILE_HANDLE,
    [RDM1_NFS_STATEID_OTHER] = CLASS_IDENTIFIER,
    [RDM1_NFS_VERIFIER] = CLASS_IDENTIFIER,
    [RDM1_NFS_COOKIE] = CLASS_IDENTIFIER,
    [RDM1_NFS_SESSION_ID] = CLASS_IDENTIFIER,
    [RDM1_NFS_CLIENT_ID] = CLASS_IDENTIFIER,
    [RDM1_NFS_DEVICE_ID] = CLASS_IDENTIFIER,
    [RDM1_NFS_CLIENT_OWNER] = CLASS_IDENTIFIER,
    [RDM1_NFS_STATE_OWNER] = CLASS_IDENTIFIER,
    [RDM1_NFS_SERVER_OWNER] = CLASS_IDENTIFIER,
    [RDM1_NFS_NAME] = CLASS_NAME,
    [RDM1_NFS_LINK_TEXT] = CLASS_LINK,
    [RDM1_NFS_TAG] = CLASS_TEXT,
    [RDM1_NFS_STRING] = CLASS_TEXT,
    [RDM1_NFS_NETWORK_ADDRESS] = CLASS_TEXT,
    [RDM1_NFS_PRINCIPAL] = CLASS_OWNER,
    [RDM1_NFS_UID] = CLASS_OWNER,
    [RDM1_NFS_GID] = CLASS_OWNER,
    [RDM1_NFS_FILE_DATA] = CLASS_FILE_DATA,
    [RDM1_NFS_ATTRIBUTE_VALUES] = CLASS_ATTRIBUTE,
    [RDM1_NFS_ATTRIBUTE] = CLASS_ATTRIBUTE,
    [RDM1_NFS_CREDENTIAL] = CLASS_CREDENTIAL,
};

/*
 * Replaces each word that is too large for a number, and so may be text, with INT32_MAX. The word stays
 * invalid, but reveals nothing.
 */
static void limit_numbers(const struct field *field)
{
    uint32_t at = 0;

    for (; at + XDR_WORD <= field->size; at += XDR_WORD)
        if (xdr_load32(field->bytes + at) > LARGEST_PLAUSIBLE_NUMBER)
            xdr_store32(field->bytes + at, INT32_MAX);
    memset(field->bytes + at, 0, field->size - at);
}

static bool replace(void *context, const struct field *field)
{
    struct scrub_fields *fields = context;
    enum field_class class = classes[field->type];

    /* The analysis distinguishes calls by their file names, but reads no names in a reply. */
    if (class == CLASS_NAME && field->in_reply)
        class = CLASS_ENTRY;
    /* A truncated value would get a different replacement than the whole value, so remove it. */
    if (class >= CLASS_NAME && class < CLASS_NUMBER && !field->whole)
        class = CLASS_UNKNOWN;
    fields->counts[class] += !field->provisional;
    if (class == CLASS_NUMBER && field->misaligned)
        limit_numbers(field);
    else if (class == CLASS_NAME)
        pseudonym_of_name(fields->pseudonyms, field->type, field->bytes, field->size);
    else if (class == CLASS_FILE_HANDLE || class == CLASS_IDENTIFIER)
        pseudonym_of_identifier(fields->pseudonyms, field->type, field->bytes, field->size);
    return class >= CLASS_NAME;
}

static void replace_memory(void *context, uint8_t handle[4], uint8_t address[8])
{
    pseudonym_of_memory(((struct scrub_fields *)context)->pseudonyms, handle, address);
}

struct field_rules scrub_field_rules(struct scrub_fields *fields)
{
    return (struct field_rules){0, replace, replace_memory, fields};
}
