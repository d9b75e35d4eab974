/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One field of NFS's XDR, as the tables describe it: its encoding, its type and its role. */
#ifndef RDM1_NFS_FIELD_H
#define RDM1_NFS_FIELD_H

#include <stdint.h>

/* The encoding (RFC 4506). A field of the first four shapes is a leaf; the others hold more fields. */
enum rdm1_nfs_shape {
    RDM1_XDR_FIXED,  /* `size` bytes */
    RDM1_XDR_OPAQUE, /* a length, that many bytes, and padding; or a string */
    RDM1_XDR_ITEM,   /* an opaque that is DDP-eligible (RFC 8267 sections 4 and 6.1) */
    RDM1_XDR_WORDS,  /* a count, and that many words */
    RDM1_XDR_ARRAY,  /* a count, and the first of `arms` that many times */
    RDM1_XDR_UNION,  /* a discriminant that chooses among `arms` */
    RDM1_XDR_LIST,   /* the first of `arms` after each TRUE, up to a FALSE */
    RDM1_XDR_END,    /* ends a sequence of fields */
};

/* The kind of data that a leaf holds. */
enum rdm1_nfs_type {
    RDM1_NFS_UNKNOWN, /* bytes that no table describes, or that the walk did not reach */
    RDM1_NFS_PADDING,
    /* Lengths, discriminants, operations, statuses, flags, counts, offsets, sizes, slots and the like. */
    RDM1_NFS_NUMBER,
    RDM1_NFS_BITMAP,

    RDM1_NFS_FILE_HANDLE,
    RDM1_NFS_STATEID_SEQID,
    RDM1_NFS_STATEID_OTHER,
    RDM1_NFS_VERIFIER, /* a write, cookie, exclusive-create or client verifier */
    RDM1_NFS_COOKIE,   /* servers often make one from a hash of the entry's name */
    RDM1_NFS_SESSION_ID,
    RDM1_NFS_CLIENT_ID,
    RDM1_NFS_DEVICE_ID,
    RDM1_NFS_CLIENT_OWNER,
    RDM1_NFS_STATE_OWNER,  /* an open-owner or a lock-owner */
    RDM1_NFS_SERVER_OWNER, /* or the server's scope */

    RDM1_NFS_NAME,      /* the name of a file or an extended attribute, or a component of a path */
    RDM1_NFS_LINK_TEXT, /* the path in a symbolic link */
    RDM1_NFS_TAG,
    RDM1_NFS_PRINCIPAL, /* an owner, an owner_group, or the `who` of an ACE */
    RDM1_NFS_STRING,    /* any other string */
    RDM1_NFS_FILE_DATA, /* WRITE_SAME's pattern and an extended attribute's value too */

    RDM1_NFS_ATTRIBUTE_VALUES, /* an fattr4's attr_vals, which follows its bitmap; see attributes.h */
    RDM1_NFS_ATTRIBUTE,        /* a mode, a time, a file ID, a change attribute and the like */
    RDM1_NFS_UID,
    RDM1_NFS_GID,

    RDM1_NFS_NETWORK_ADDRESS, /* a universal address, a host's name or a URL */
    RDM1_NFS_CREDENTIAL,      /* or an RPC verifier, a GSS handle, a checksum or a secret */
    RDM1_NFS_OPAQUE_BODY,     /* the body of a layout, a notification or a label; or encrypted bytes */
};

/* The meaning of a leaf to summary.c and the rules. Most leaves have no role. */
enum rdm1_nfs_role {
    RDM1_ROLE_NONE,
    RDM1_ROLE_FILE_HANDLE,
    RDM1_ROLE_NAME,
    RDM1_ROLE_STATEID,
    RDM1_ROLE_SESSION,
    RDM1_ROLE_CLIENT_OWNER,
    RDM1_ROLE_OFFSET, /* or a cookie */
    RDM1_ROLE_COUNT,
    RDM1_ROLE_LIMIT, /* a count or maxcount that says how large the result may be */
    RDM1_ROLE_STABLE,
    RDM1_ROLE_DATA, /* of READ, READ_PLUS or WRITE */
    RDM1_ROLE_WRITE_VERIFIER,
    RDM1_ROLE_SLOTS, /* all the words that follow the session ID in SEQUENCE or CB_SEQUENCE */
    RDM1_ROLE_STATEID_STATUS,
    RDM1_ROLE_ATTRIBUTE_MASK,
    RDM1_ROLE_ATTRIBUTE_VALUES,
    RDM1_ROLE_MAX_READ,
    RDM1_ROLE_MAX_WRITE,
};

enum {
    /* The value of a union's last arm, which every discriminant matches. */
    RDM1_XDR_DEFAULT = -1
};

struct rdm1_nfs_arm {
    int64_t value;
    const struct rdm1_nfs_field *fields; /* NULL: the XDR does not allow this discriminant */
};

struct rdm1_nfs_field {
    enum rdm1_nfs_shape shape;
    enum rdm1_nfs_type type;
    enum rdm1_nfs_role role;
    uint32_t size;
    const struct rdm1_nfs_arm *arms;
};

#endif
