/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reduction.h"

void rdm1_reduction_of_call(struct rdm1_reduction *r, const struct rdm1_message *header,
                            struct rdm1_span reduced)
{
    *r = (struct rdm1_reduction){.header = header, .reduced = reduced};
}

void rdm1_reduction_of_reply(struct rdm1_reduction *r, const struct rdm1_message *header,
                             struct rdm1_span reduced, const struct rdm1_procedure *procedure)
{
    *r = (struct rdm1_reduction){.header = header, .reduced = reduced, .reply = true};
    r->walking = rdm1_nfs_walk_results(&r->walk, procedure, reduced, rdm1_rpc_read_reply(reduced).results);
}

static bool next_read_chunk(struct rdm1_reduction *r)
{
    while (rdm1_next_chunk(r->header, &r->header->reads, &r->chunk)) {
        if (r->chunk.position == 0 || r->chunk.bytes == 0)
            continue;

        /* A position counts the data of earlier chunks. A position that is out of range is clamped. */
        uint64_t at = r->chunk.position > r->removed + r->at ? r->chunk.position - r->removed : r->at;
        r->at = at < r->reduced.length ? (uint32_t)at : r->reduced.length;
        r->removed += xdr_round_up(r->chunk.bytes);
        return true;
    }
    return false;
}

/*
 * Guesses an item's offset without the procedure's XDR: it follows the last inline word that matches the
 * chunk's length.
 */
static uint32_t after_length_word(const struct rdm1_reduction *r)
{
    if (r->reduced.captured < r->reduced.length)
        return r->reduced.length;
    for (uint32_t at = r->reduced.captured / XDR_WORD * XDR_WORD; at > r->at; at -= XDR_WORD) {
        uint32_t word = xdr_load32(r->reduced.bytes + at - XDR_WORD);
        if (word == r->chunk.bytes || xdr_round_up(word) == r->chunk.bytes)
            return at;
    }
    return r->reduced.length;
}

static bool next_write_chunk(struct rdm1_reduction *r)
{
    while (rdm1_next_chunk(r->header, &r->header->writes, &r->chunk)) {
        r->walking = r->walking && rdm1_nfs_next_item(&r->walk);
        if (r->chunk.bytes == 0)
            continue;
        r->walk.item_reduced = true;
        r->at = r->walking ? (uint32_t)r->walk.cursor.at : after_length_word(r);
        return true;
    }
    return false;
}

bool rdm1_reduction_next(struct rdm1_reduction *r)
{
    return r->reply ? next_write_chunk(r) : next_read_chunk(r);
}
