/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "copies.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The table holds nearly all of the latest 2,000 packets, and half of the latest 30,000. */
    BUCKETS = 1 << 13,
    WAYS = 4,
    /* Enough payload bytes to distinguish two datagrams, which have no sequence number. */
    DIGESTED_BYTES = 48,
    /*
     * Set-up and closing packets have their own buckets, so that they are remembered for much longer than
     * data.
     */
    RARE_BUCKETS = 1 << 8,
    /* Queueing makes the lag of merged recordings vary by up to this many copy windows. */
    LAG_TOLERANCE = 5,
};

struct entry {
    uint32_t digest;
    uint32_t ticks; /* the time, which wraps after six days */
};

struct rdm1_copies {
    /* The buckets hold their newest entry first. They are aligned so that none lies in two cache lines. */
    _Alignas(sizeof(struct entry[WAYS])) struct entry buckets[BUCKETS][WAYS], rare[RARE_BUCKETS][WAYS];
    uint32_t latest_digest;        /* of the latest packet that was no copy */
    uint32_t copy_ticks, copy_age; /* the time and the age of the latest copy */
};

struct rdm1_copies *rdm1_copies_new(void)
{
    struct rdm1_copies *copies = aligned_alloc(_Alignof(struct rdm1_copies), sizeof *copies);

    if (!copies)
        g_error("out of memory");
    return memset(copies, 0, sizeof *copies);
}

void rdm1_copies_free(struct rdm1_copies *copies)
{
    free(copies);
}

static uint64_t digest_of(const struct rdm1_packet *p, uint64_t ends)
{
    uint64_t digest = rdm1_hash_mix(ends, (uint64_t)p->ip_id << 32 | p->payload.length);

    if (p->transport == RDM1_TCP)
        return rdm1_hash_mix(digest + p->tcp.flags, (uint64_t)p->tcp.seq << 32 | p->tcp.ack);
    if (p->transport != RDM1_UDP) {
        digest =
            rdm1_hash_mix(digest, (uint64_t)p->ib.psn << 32 | (uint64_t)p->ib.kind << 8 | p->ib.syndrome);
        if (p->ib.kind != RDM1_IB_MANAGEMENT)
            return digest;
    }

    uint64_t words[DIGESTED_BYTES / sizeof(uint64_t)] = {0};
    if (p->payload.captured > 0)
        memcpy(words, p->payload.bytes, MIN(p->payload.captured, sizeof words));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        digest = rdm1_hash_mix(digest, words[i]);
    return digest;
}

/*
 * Chooses a packet's bucket, by sequence number where possible, so that the next packet's bucket can be
 * prefetched.
 */
static struct entry *bucket_of(struct rdm1_copies *copies, const struct rdm1_packet *p, uint64_t ends,
                               uint64_t digest)
{
    uint32_t number = 0, step = 1;

    if (p->transport == RDM1_TCP ? p->tcp.flags & (RDM1_SYN | RDM1_FIN | RDM1_RST)
                                 : p->transport != RDM1_UDP && p->ib.kind == RDM1_IB_MANAGEMENT)
        return copies->rare[digest % RARE_BUCKETS];
    if (p->transport == RDM1_TCP && p->payload.length > 0) {
        number = p->tcp.seq;
        step = p->payload.length;
    } else if (rdm1_has_queue_pairs(p->transport) && p->ib.kind <= RDM1_IB_ACK) {
        number = p->ib.psn;
        ends += p->ib.kind >= RDM1_IB_READ_RESPONSE;
    } else {
        return copies->buckets[digest % BUCKETS];
    }
    __builtin_prefetch(copies->buckets[rdm1_hash_mix(ends, number + step) % BUCKETS]);
    return copies->buckets[rdm1_hash_mix(ends, number) % BUCKETS];
}

void rdm1_copies_check(struct rdm1_copies *copies, struct rdm1_packet *packet, int64_t lag_ns)
{
    uint64_t ends = rdm1_ends_digest(&packet->ends), digest = digest_of(packet, ends);
    struct entry *bucket = bucket_of(copies, packet, ends, digest);
    struct entry entry = {(uint32_t)(digest >> 32), (uint32_t)(packet->ns >> RDM1_COPY_TICK_SHIFT)};

    packet->age_ns = 0;
    packet->copy = packet->lags = packet->may_be_copy = false;
    for (size_t i = 0; i < WAYS; i++) {
        if (bucket[i].digest != entry.digest)
            continue;

        int64_t age = ABS((int64_t)(int32_t)(entry.ticks - bucket[i].ticks)) << RDM1_COPY_TICK_SHIFT;
        packet->copy =
            age <= RDM1_COPY_WINDOW ||
            (lag_ns > 0 && (packet->ip_id != 0 || ABS(age - lag_ns) <= LAG_TOLERANCE * RDM1_COPY_WINDOW));
        if (packet->copy || packet->age_ns == 0)
            packet->age_ns = age;
        if (packet->copy) {
            copies->copy_ticks = entry.ticks;
            copies->copy_age = (uint32_t)(age >> RDM1_COPY_TICK_SHIFT);
            packet->lags = entry.digest != copies->latest_digest;
            return;
        }
    }
    packet->may_be_copy = entry.ticks - bucket[WAYS - 1].ticks <= copies->copy_age + 1 &&
                          entry.ticks - copies->copy_ticks <= RDM1_COPY_WINDOW >> RDM1_COPY_TICK_SHIFT;

    /* A copy in two steps is inlined, and memmove is not. */
    struct entry older[WAYS - 1];
    memcpy(older, bucket, sizeof older);
    memcpy(bucket + 1, older, sizeof older);
    bucket[0] = entry;
    copies->latest_digest = entry.digest;
}
