/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Pseudonyms under a random key that is never saved. Equal values get equal pseudonyms, and different values
 * get different ones: values of up to 8 bytes are permuted, and longer ones are hashed to about 59 bits or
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

/* Values in different domains get unrelated pseudonyms. An NFS field uses its rdm1_nfs_type as the domain. */
enum pseudonym_domain {
    DOMAIN_HANDLE = 128,
    DOMAIN_VIRTUAL_ADDRESS,
    DOMAIN_ADDRESS, /* the first of several domains, one for each kind of address */
};

bool pseudonym_key_draw(uint8_t key[PSEUDONYM_KEY_SIZE], GError **error);
struct pseudonyms *pseudonyms_new(const uint8_t key[PSEUDONYM_KEY_SIZE]);
void pseudonyms_free(struct pseudonyms *pseudonyms);

/*
 * Returns true for all zeros and all ones, to which protocols give a special meaning. `size` must not be 0.
 */
bool pseudonym_is_reserved(const uint8_t *bytes, uint32_t size);
/* Replaces an identifier in place. A reserved value is kept. */
void pseudonym_of_identifier(struct pseudonyms *pseudonyms, unsigned domain, uint8_t *bytes, uint32_t size);
/*
 * Replaces a name in place. The result is printable ASCII, unless the name has at most 8 bytes and was not
 * printable.
 */
void pseudonym_of_name(struct pseudonyms *pseudonyms, unsigned domain, uint8_t *bytes, uint32_t size);
/*
 * Replaces an RDMA handle and a virtual address, which may be NULL. All addresses of one handle move by the
 * same number of pages.
 */
void pseudonym_of_memory(struct pseudonyms *pseudonyms, uint8_t handle[4], uint8_t address[8]);

/* Fills `out` with a hash of the key, the domain, `tweak` and `bytes`. `out` may be the same as `bytes`. */
void pseudonym_hash(struct pseudonyms *pseudonyms, unsigned domain, uint32_t tweak, const uint8_t *bytes,
                    uint32_t size, uint8_t *out, uint32_t out_size);

#endif
