/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Replacements under a random key that is never saved. Equal values get equal replacements, and different
 * ones different replacements: up to 8 bytes by a permutation, and beyond that by a hash of about 59 bits or
 * more.
 */
#ifndef RDM1_SCRUB_PSEUDONYMS_H
#define RDM1_SCRUB_PSEUDONYMS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PSEUDONYM_KEY_SIZE = 32
};

/* Values in different domains get unrelated replacements. A field of NFS has its rdm1_nfs_type for a domain.
 */
enum pseudonym_domain {
    DOMAIN_HANDLE = 128,
    DOMAIN_VIRTUAL_ADDRESS,
    DOMAIN_ADDRESS, /* and the numbers after it, one for each kind */
};

bool pseudonym_key_draw(uint8_t key[PSEUDONYM_KEY_SIZE], GError **error);
struct pseudonyms *pseudonyms_new(const uint8_t key[PSEUDONYM_KEY_SIZE]);
void pseudonyms_free(struct pseudonyms *pseudonyms);

/* All zeros and all ones, to which protocols give a meaning. `size` is not 0. */
bool pseudonym_is_reserved(const uint8_t *bytes, uint32_t size);
/* A reserved value stays. */
void pseudonym_of_identifier(struct pseudonyms *pseudonyms, unsigned domain, uint8_t *bytes, uint32_t size);
/* The result is printable ASCII, unless the name has at most 8 bytes and was not. */
void pseudonym_of_name(struct pseudonyms *pseudonyms, unsigned domain, uint8_t *bytes, uint32_t size);
/* The addresses in one handle's memory all move by the same number of pages. `address` may be NULL. */
void pseudonym_of_memory(struct pseudonyms *pseudonyms, uint8_t handle[4], uint8_t address[8]);

/* Fills `out` with bytes that depend only on the key, the domain, `tweak` and these bytes. It may be `bytes`.
 */
void pseudonym_hash(struct pseudonyms *pseudonyms, unsigned domain, uint32_t tweak, const uint8_t *bytes,
                    uint32_t size, uint8_t *out, uint32_t out_size);

#endif
