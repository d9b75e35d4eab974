/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pseudonyms.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/base/endpoint.h"
#include "core/codec/xdr.h"

enum {
    DIGEST_SIZE = 32,
    /* The number of rounds in NIST's FF1, which is also a Feistel network for small domains. */
    ROUNDS = 10,
    CACHED = 4096,
    PAGE_SIZE = 4096,
    /* The ASCII characters from the space to the tilde. */
    PRINTABLES = 95,
    /* Flags in a tweak. The low bits of a permutation's tweak hold its size and its round. */
    TWEAK_PRINTABLE = 1 << 16,
    TWEAK_PERMUTATION = 1 << 17,
    TWEAK_BLOCK = 1 << 18,
};

struct pseudonyms {
    uint8_t key[PSEUDONYM_KEY_SIZE];
    GChecksum *sha256;
    struct cached {
        uint64_t value, result;
        uint32_t permutation; /* the tweak and the domain; never 0, so an empty entry never matches */
    } cache[CACHED];
};

bool pseudonym_key_draw(uint8_t key[PSEUDONYM_KEY_SIZE], GError **error)
{
    if (getentropy(key, PSEUDONYM_KEY_SIZE) == 0)
        return true;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot draw a random key: %s", g_strerror(errno));
    return false;
}

struct pseudonyms *pseudonyms_new(const uint8_t key[PSEUDONYM_KEY_SIZE])
{
    struct pseudonyms *p = g_new0(struct pseudonyms, 1);

    memcpy(p->key, key, sizeof p->key);
    p->sha256 = g_checksum_new(G_CHECKSUM_SHA256);
    return p;
}

void pseudonyms_free(struct pseudonyms *p)
{
    g_checksum_free(p->sha256);
    g_free(p);
}

/*
 * The size is hashed before the bytes, so that no input is a prefix of another. That prevents length
 * extension of the keyed SHA-256.
 */
static void digest(struct pseudonyms *p, unsigned domain, uint32_t tweak, const uint8_t *bytes, uint32_t size,
                   uint8_t out[DIGEST_SIZE])
{
    const uint32_t words[] = {domain, tweak, size};
    gsize out_size = DIGEST_SIZE;

    g_checksum_reset(p->sha256);
    g_checksum_update(p->sha256, p->key, sizeof p->key);
    g_checksum_update(p->sha256, (const guchar *)words, sizeof words);
    g_checksum_update(p->sha256, bytes, size);
    g_checksum_get_digest(p->sha256, out, &out_size);
}

void pseudonym_hash(struct pseudonyms *p, unsigned domain, uint32_t tweak, const uint8_t *bytes,
                    uint32_t size, uint8_t *out, uint32_t out_size)
{
    uint8_t seed[DIGEST_SIZE], block[DIGEST_SIZE];

    digest(p, domain, tweak, bytes, size, seed);
    if (out_size <= DIGEST_SIZE) {
        memcpy(out, seed, out_size);
        return;
    }
    for (uint32_t at = 0; at < out_size; at += DIGEST_SIZE) {
        digest(p, domain, TWEAK_BLOCK + at, seed, sizeof seed, block);
        memcpy(out + at, block, MIN(out_size - at, DIGEST_SIZE));
    }
}

static uint64_t feistel(struct pseudonyms *p, unsigned domain, uint32_t tweak, unsigned half_bits,
                        uint64_t value)
{
    const uint32_t mask = (uint32_t)((UINT64_C(1) << half_bits) - 1);
    uint32_t left = (uint32_t)(value >> half_bits), right = (uint32_t)value & mask;

    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint8_t hash[DIGEST_SIZE];

        digest(p, domain, tweak | round << 8, (const uint8_t *)&right, sizeof right, hash);

        const uint32_t next = (left + xdr_load32(hash)) & mask;
        left = right;
        right = next;
    }
    return (uint64_t)left << half_bits | right;
}

/*
 * Permutes the numbers from 0 to `last` by cycle walking: it repeats a larger permutation until the result is
 * in range.
 */
static uint64_t permute(struct pseudonyms *p, unsigned domain, uint32_t tweak, uint64_t last, uint64_t value)
{
    const unsigned half_bits = (65 - (unsigned)__builtin_clzll(last)) / 2;
    const uint32_t permutation = (tweak | TWEAK_PERMUTATION) << 8 | domain;
    struct cached *cached = &p->cache[rdm1_hash_mix(rdm1_hash_mix(0, permutation), value) % CACHED];

    if (cached->permutation != permutation || cached->value != value) {
        *cached = (struct cached){value, value, permutation};
        do
            cached->result = feistel(p, domain, tweak | TWEAK_PERMUTATION, half_bits, cached->result);
        while (cached->result > last);
    }
    return cached->result;
}

/* Permutes a number of `size` digits in base `radix`, where the byte `zero` stands for the digit 0. */
static void permute_digits(struct pseudonyms *p, unsigned domain, uint8_t *bytes, uint32_t size,
                           uint32_t radix, uint8_t zero)
{
    uint64_t value = 0, last = 0;

    for (uint32_t i = 0; i < size; i++) {
        value = value * radix + (uint8_t)(bytes[i] - zero);
        last = last * radix + radix - 1;
    }
    value = permute(p, domain, size | (radix == PRINTABLES ? TWEAK_PRINTABLE : 0), last, value);
    for (uint32_t i = size; i-- > 0; value /= radix)
        bytes[i] = (uint8_t)(zero + value % radix);
}

bool pseudonym_is_reserved(const uint8_t *bytes, uint32_t size)
{
    return (bytes[0] == 0 || bytes[0] == UINT8_MAX) && memcmp(bytes, bytes + 1, size - 1) == 0;
}

void pseudonym_of_identifier(struct pseudonyms *p, unsigned domain, uint8_t *bytes, uint32_t size)
{
    if (size == 0 || pseudonym_is_reserved(bytes, size))
        return;
    if (size > sizeof(uint64_t)) {
        pseudonym_hash(p, domain, 0, bytes, size, bytes, size);
        return;
    }
    do
        permute_digits(p, domain, bytes, size, UINT8_MAX + 1, 0);
    while (pseudonym_is_reserved(bytes, size));
}

static bool is_printable(const uint8_t *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        if (!g_ascii_isprint(bytes[i]))
            return false;
    return true;
}

void pseudonym_of_name(struct pseudonyms *p, unsigned domain, uint8_t *bytes, uint32_t size)
{
    if (size > sizeof(uint64_t)) {
        pseudonym_hash(p, domain, 0, bytes, size, bytes, size);
        for (uint32_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)(' ' + bytes[i] % PRINTABLES);
    } else if (size > 0 && is_printable(bytes, size)) {
        permute_digits(p, domain, bytes, size, PRINTABLES, ' ');
    } else if (size > 0) {
        do
            permute_digits(p, domain, bytes, size, UINT8_MAX + 1, 0);
        while (is_printable(bytes, size));
    }
}

void pseudonym_of_memory(struct pseudonyms *p, uint8_t handle[4], uint8_t address[8])
{
    if (address && (xdr_load32(handle) != 0 || xdr_load64(address) != 0)) {
        uint8_t hash[DIGEST_SIZE];

        digest(p, DOMAIN_VIRTUAL_ADDRESS, 0, handle, XDR_WORD, hash);

        const uint64_t moved = xdr_load64(address) + xdr_load64(hash) / PAGE_SIZE * PAGE_SIZE;
        xdr_store32(address, (uint32_t)(moved >> 32));
        xdr_store32(address + XDR_WORD, (uint32_t)moved);
    }
    pseudonym_of_identifier(p, DOMAIN_HANDLE, handle, XDR_WORD);
}
