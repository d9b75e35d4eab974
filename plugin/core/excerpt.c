/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "excerpt.h"

#include <inttypes.h>

static const char *const side_keys[RDM1_SIDE_VALUES] = {"next",      "acked",   "rest",
                                                        "in_flight", "credits", "granted"};
/* The prefixes of the keys for the packet's sender and for its receiver. */
static const char *const side_prefixes[2] = {"src.", "dst."};

static bool parse32(const char *text, unsigned base, uint32_t *number)
{
    guint64 wide = 0;
    const bool ok = g_ascii_string_to_unsigned(text, base, 0, UINT32_MAX, &wide, NULL);

    *number = (uint32_t)wide;
    return ok;
}

static void parse_side(struct rdm1_omission *omission, int side, const char *key, const char *value)
{
    uint32_t number = 0;

    for (enum rdm1_side_value i = 0; i < RDM1_SIDE_VALUES; i++)
        if (g_str_equal(key, side_keys[i]) && parse32(value, 10, &number))
            rdm1_side_set(&omission->sides[side], i, number);
    if (!g_str_equal(key, "waiting") || omission->waiting[side])
        return;

    g_auto(GStrv) xids = g_strsplit(value, ",", -1);
    omission->waiting[side] = g_array_new(FALSE, FALSE, sizeof number);
    for (char **xid = xids; *xid; xid++)
        if (parse32(*xid, 16, &number))
            g_array_append_val(omission->waiting[side], number);
}

static void parse_rules(struct rdm1_rule_set *set, const char *value)
{
    g_auto(GStrv) names = g_strsplit(value, ",", -1);

    for (char **name = names; *name; name++)
        if (rdm1_rule_named(*name) != RULE_COUNT)
            rdm1_rule_set_add(set, rdm1_rule_named(*name));
}

static enum rdm1_encoding encoding_named(const char *name)
{
    if (g_str_equal(name, rdm1_encoding_name(RDM1_XDR)))
        return RDM1_XDR;
    return g_str_equal(name, rdm1_encoding_name(RDM1_COMPACT)) ? RDM1_COMPACT : RDM1_UNSETTLED;
}

void rdm1_excerpt_comment_parse(struct rdm1_excerpt_comment *comment, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);

    *comment = (struct rdm1_excerpt_comment){0};
    for (char **word = words; *word; word++) {
        const char *key = *word;
        char *value = strchr(*word, '=');

        if (!value)
            continue;
        *value++ = '\0';
        if (g_str_equal(key, "left_out"))
            comment->has_omission =
                g_ascii_string_to_unsigned(value, 10, 0, INT64_MAX, &comment->omission.packets, NULL);
        else if (g_str_equal(key, "stall_ms"))
            parse32(value, 10, &comment->stall_ms);
        else if (g_str_equal(key, "encoding"))
            comment->omission.encoding = encoding_named(value);
        else if (g_str_equal(key, "absent"))
            parse_rules(&comment->absent, value);
        else if (g_str_equal(key, "proven"))
            comment->has_proven = (comment->proven = rdm1_rule_named(value)) != RULE_COUNT;
        else if (g_str_equal(key, "xid"))
            parse32(value, 16, &comment->proven_xid);
        for (int side = 0; side < 2; side++)
            if (g_str_has_prefix(key, side_prefixes[side]))
                parse_side(&comment->omission, side, key + strlen(side_prefixes[side]), value);
    }
}

static void format_side(GString *text, const struct rdm1_omission *omission, int side)
{
    const GArray *waiting = omission->waiting[side];

    for (enum rdm1_side_value i = 0; i < RDM1_SIDE_VALUES; i++)
        if (rdm1_side_knows(&omission->sides[side], i))
            g_string_append_printf(text, " %s%s=%u", side_prefixes[side], side_keys[i],
                                   omission->sides[side].values[i]);
    for (guint i = 0; waiting && i < MIN(waiting->len, RDM1_MAX_WAITING_LISTED); i++) {
        if (i == 0)
            g_string_append_printf(text, " %swaiting", side_prefixes[side]);
        g_string_append_printf(text, "%c%08x", i == 0 ? '=' : ',', g_array_index(waiting, uint32_t, i));
    }
}

char *rdm1_excerpt_comment_format(const struct rdm1_excerpt_comment *comment)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *separator = " absent=";

    if (comment->stall_ms != 0)
        g_string_append_printf(text, " stall_ms=%u", comment->stall_ms);
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        if (rdm1_rule_set_has(&comment->absent, rule)) {
            g_string_append_printf(text, "%s%s", separator, rdm1_rules[rule].name);
            separator = ",";
        }
    }
    if (comment->has_proven)
        g_string_append_printf(text, " proven=%s xid=%08x", rdm1_rules[comment->proven].name,
                               comment->proven_xid);
    if (comment->has_omission) {
        g_string_append_printf(text, " left_out=%" PRIu64, comment->omission.packets);
        if (comment->omission.encoding != RDM1_UNSETTLED)
            g_string_append_printf(text, " encoding=%s", rdm1_encoding_name(comment->omission.encoding));
        format_side(text, &comment->omission, 0);
        format_side(text, &comment->omission, 1);
    }
    return text->len > 0 ? g_strconcat(RDM1_EXCERPT_PREFIX, text->str + 1, NULL) : NULL;
}

void rdm1_excerpt_comment_clear(struct rdm1_excerpt_comment *comment)
{
    g_clear_pointer(&comment->omission.waiting[0], g_array_unref);
    g_clear_pointer(&comment->omission.waiting[1], g_array_unref);
}
