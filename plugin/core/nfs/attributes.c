/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The attributes of NFSv4.0 to 4.2 (RFC 7863), and those that RFC 8275, RFC 8276 and RFC 9754 add. */
#include "attributes.h"

#include "notation.h"

/* clang-format off */
#define PATHNAME ARRAY(OPAQUE(NAME))
#define SETTIME UNION(ARM(1, NFSTIME4), DEFAULT_VOID)
#define LOCATIONS_SERVER NUMBERS(1), OPAQUE(OPAQUE_BODY), OPAQUE(NETWORK_ADDRESS)
#define RETENTION_GET ATTRIBUTES(2), ARRAY(NFSTIME4)
#define RETENTION_SET ATTRIBUTES(1), ARRAY(ATTRIBUTES(2))

/*
 * An attribute that describes the server's abilities is a NUMBER. One that describes a file or a file
 * system's contents is not, and so may be scrubbed.
 */
static const struct rdm1_nfs_field *const table[] = {
    /* supported_attrs */ [0] = FIELDS(BITMAP),
    /* type */ [1] = FIELDS(NUMBERS(1)),
    /* fh_expire_type */ [2] = FIELDS(NUMBERS(1)),
    /* change */ [3] = FIELDS(ATTRIBUTES(2)),
    /* size */ [4] = FIELDS(NUMBERS(2)),
    /* link_support */ [5] = FIELDS(NUMBERS(1)),
    /* symlink_support */ [6] = FIELDS(NUMBERS(1)),
    /* named_attr */ [7] = FIELDS(ATTRIBUTES(1)),
    /* fsid */ [8] = FIELDS(ATTRIBUTES(4)),
    /* unique_handles */ [9] = FIELDS(NUMBERS(1)),
    /* lease_time */ [10] = FIELDS(NUMBERS(1)),
    /* rdattr_error */ [11] = FIELDS(NUMBERS(1)),
    /* acl */ [12] = FIELDS(ARRAY(NFSACE4)),
    /* aclsupport */ [13] = FIELDS(NUMBERS(1)),
    /* archive */ [14] = FIELDS(ATTRIBUTES(1)),
    /* cansettime */ [15] = FIELDS(NUMBERS(1)),
    /* case_insensitive */ [16] = FIELDS(NUMBERS(1)),
    /* case_preserving */ [17] = FIELDS(NUMBERS(1)),
    /* chown_restricted */ [18] = FIELDS(NUMBERS(1)),
    /* filehandle */ [19] = FIELDS(OPAQUE(FILE_HANDLE)),
    /* fileid */ [20] = FIELDS(ATTRIBUTES(2)),
    /* files_avail */ [21] = FIELDS(ATTRIBUTES(2)),
    /* files_free */ [22] = FIELDS(ATTRIBUTES(2)),
    /* files_total */ [23] = FIELDS(ATTRIBUTES(2)),
    /* fs_locations */ [24] = FIELDS(PATHNAME, ARRAY(ARRAY(OPAQUE(NETWORK_ADDRESS)), PATHNAME)),
    /* hidden */ [25] = FIELDS(ATTRIBUTES(1)),
    /* homogeneous */ [26] = FIELDS(NUMBERS(1)),
    /* maxfilesize */ [27] = FIELDS(NUMBERS(2)),
    /* maxlink */ [28] = FIELDS(NUMBERS(1)),
    /* maxname */ [29] = FIELDS(NUMBERS(1)),
    /* maxread */ [30] = FIELDS(NUMBER_AS(2, MAX_READ)),
    /* maxwrite */ [31] = FIELDS(NUMBER_AS(2, MAX_WRITE)),
    /* mimetype */ [32] = FIELDS(OPAQUE(STRING)),
    /* mode */ [33] = FIELDS(ATTRIBUTES(1)),
    /* no_trunc */ [34] = FIELDS(NUMBERS(1)),
    /* numlinks */ [35] = FIELDS(ATTRIBUTES(1)),
    /* owner */ [36] = FIELDS(OPAQUE(PRINCIPAL)),
    /* owner_group */ [37] = FIELDS(OPAQUE(PRINCIPAL)),
    /* quota_avail_hard */ [38] = FIELDS(ATTRIBUTES(2)),
    /* quota_avail_soft */ [39] = FIELDS(ATTRIBUTES(2)),
    /* quota_used */ [40] = FIELDS(ATTRIBUTES(2)),
    /* rawdev */ [41] = FIELDS(ATTRIBUTES(2)),
    /* space_avail */ [42] = FIELDS(ATTRIBUTES(2)),
    /* space_free */ [43] = FIELDS(ATTRIBUTES(2)),
    /* space_total */ [44] = FIELDS(ATTRIBUTES(2)),
    /* space_used */ [45] = FIELDS(ATTRIBUTES(2)),
    /* system */ [46] = FIELDS(ATTRIBUTES(1)),
    /* time_access */ [47] = FIELDS(NFSTIME4),
    /* time_access_set */ [48] = FIELDS(SETTIME),
    /* time_backup */ [49] = FIELDS(NFSTIME4),
    /* time_create */ [50] = FIELDS(NFSTIME4),
    /* time_delta */ [51] = FIELDS(NUMBERS(3)),
    /* time_metadata */ [52] = FIELDS(NFSTIME4),
    /* time_modify */ [53] = FIELDS(NFSTIME4),
    /* time_modify_set */ [54] = FIELDS(SETTIME),
    /* mounted_on_fileid */ [55] = FIELDS(ATTRIBUTES(2)),
    /* dir_notif_delay */ [56] = FIELDS(NUMBERS(3)),
    /* dirent_notif_delay */ [57] = FIELDS(NUMBERS(3)),
    /* dacl */ [58] = FIELDS(ATTRIBUTES(1), ARRAY(NFSACE4)),
    /* sacl */ [59] = FIELDS(ATTRIBUTES(1), ARRAY(NFSACE4)),
    /* change_policy */ [60] = FIELDS(ATTRIBUTES(4)),
    /* fs_status */ [61] = FIELDS(NUMBERS(2), OPAQUE(STRING), OPAQUE(STRING), ATTRIBUTES(1), NFSTIME4),
    /* fs_layout_type */ [62] = FIELDS(WORDS_AS(NUMBER, NONE)),
    /* layout_hint */ [63] = FIELDS(LAYOUT_BODY),
    /* layout_type */ [64] = FIELDS(WORDS_AS(NUMBER, NONE)),
    /* layout_blksize */ [65] = FIELDS(NUMBERS(1)),
    /* layout_alignment */ [66] = FIELDS(NUMBERS(1)),
    /* fs_locations_info */ [67] = FIELDS(NUMBERS(2), PATHNAME, ARRAY(ARRAY(LOCATIONS_SERVER), PATHNAME)),
    /* mdsthreshold */ [68] = FIELDS(ARRAY(NUMBERS(1), BITMAP, OPAQUE(OPAQUE_BODY))),
    /* retention_get */ [69] = FIELDS(RETENTION_GET),
    /* retention_set */ [70] = FIELDS(RETENTION_SET),
    /* retentevt_get */ [71] = FIELDS(RETENTION_GET),
    /* retentevt_set */ [72] = FIELDS(RETENTION_SET),
    /* retention_hold */ [73] = FIELDS(ATTRIBUTES(2)),
    /* mode_set_masked */ [74] = FIELDS(ATTRIBUTES(2)),
    /* suppattr_exclcreat */ [75] = FIELDS(BITMAP),
    /* fs_charset_cap */ [76] = FIELDS(NUMBERS(1)),
    /* clone_blksize */ [77] = FIELDS(NUMBERS(1)),
    /* space_freed */ [78] = FIELDS(ATTRIBUTES(2)),
    /* change_attr_type */ [79] = FIELDS(NUMBERS(1)),
    /* sec_label */ [80] = FIELDS(ATTRIBUTES(2), OPAQUE(OPAQUE_BODY)),
    /* mode_umask */ [81] = FIELDS(ATTRIBUTES(2)),
    /* xattr_support */ [82] = FIELDS(NUMBERS(1)),
    /* offline */ [83] = FIELDS(ATTRIBUTES(1)),
    /* time_deleg_access */ [84] = FIELDS(NFSTIME4),
    /* time_deleg_modify */ [85] = FIELDS(NFSTIME4),
    /* open_arguments */ [86] = FIELDS(BITMAP, BITMAP, BITMAP, BITMAP, BITMAP),
};
/* clang-format on */

const struct rdm1_nfs_field *rdm1_nfs_attribute_fields(uint64_t number)
{
    return number < sizeof table / sizeof table[0] ? table[number] : NULL;
}

/* A cursor at the first byte of `value`, which ends with the value or with the bytes of `message`. */
static struct xdr_cursor cursor_in(const struct xdr_cursor *message, const struct rdm1_nfs_value *value)
{
    uint64_t end = value->at + value->size;

    return (struct xdr_cursor){message->bytes, end < message->size ? end : message->size, value->at};
}

void rdm1_nfs_attributes_begin(struct rdm1_nfs_attributes *attributes, const struct xdr_cursor *message,
                               const struct rdm1_nfs_value *bitmap, const struct rdm1_nfs_value *values)
{
    static const struct rdm1_nfs_field none = END;

    *attributes = (struct rdm1_nfs_attributes){
        .cursor = cursor_in(message, values), .bitmap = cursor_in(message, bitmap), .path.next = &none};
}

static bool next_attribute(struct rdm1_nfs_attributes *a)
{
    enum {
        BITS = 32
    };

    while (a->bits == 0) {
        a->bits = xdr_next(&a->bitmap);
        a->bits_end += BITS;
        if (!xdr_inside(&a->bitmap))
            return false;
    }
    a->number = a->bits_end - BITS + (unsigned)__builtin_ctz(a->bits);

    const struct rdm1_nfs_field *fields = rdm1_nfs_attribute_fields(a->number);
    if (!fields)
        return false;
    a->bits &= a->bits - 1;
    a->path.next = fields;
    return true;
}

bool rdm1_nfs_next_attribute_leaf(struct rdm1_nfs_attributes *attributes, struct rdm1_nfs_value *value)
{
    enum rdm1_nfs_step step;

    do
        step = rdm1_nfs_step(&attributes->path, &attributes->cursor, RDM1_NFS_EVERY_LEAF, value);
    while (step == RDM1_STEP_END && next_attribute(attributes));
    return step == RDM1_STEP_LEAF;
}
