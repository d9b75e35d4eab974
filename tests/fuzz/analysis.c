/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the analysis with two simulated peers on any transport. Their packets are well formed, so every
 * mutation gets past the decoders. The input is one byte of engine options, one byte that describes the first
 * connection, and then a step for each action of the peers or the recorder.
 */
#include "fuzz.h"

#include "checked_engine.h"
#include "core/codec/xdr.h"
#include "unit/support/wire.h"

enum kind {
    STEP_MESSAGE,
    STEP_INVALIDATE,
    STEP_WRITE,
    STEP_READ,
    STEP_RESPOND,
    STEP_BYTES,
    STEP_SET_FLAGS,
    STEP_PAUSE,
    STEP_ACKNOWLEDGE,
    STEP_RESEND,
    STEP_REFUSE,
    STEP_CLOSE,
    STEP_CONNECT,
    STEP_NOTIFY,
    STEP_DAMAGE,
    STEP_KINDS
};

enum {
    /* Retransmissions can make the number of packets quadratic in the input's length. */
    MAX_PACKETS = 400
};

static struct peers *connect_as(uint8_t how)
{
    struct peers *p = peers_new((how & 7U) % (RDM1_INFINIBAND + 1));

    p->mtu = how & 8 ? 1024 : 256;
    p->markers = how & 16;
    p->ipv6 = how & 32;
    capture.drops_packets = how & 64;
    if (how & 128 && p->transport != RDM1_UDP) {
        request_connection(p);
        reject_connection(p, SERVER, how & 8 ? NO_LISTENER : CONSUMER_REJECT);
    } else {
        set_up(p);
    }
    capture.drops_packets = false;
    return p;
}

static uint32_t word_of(struct bytes bytes, uint32_t index)
{
    return xdr_load32(filled(first(after(bytes, index * XDR_WORD), XDR_WORD), XDR_WORD).data);
}

/* Loses, swaps, copies or truncates one of the last 16 packets. */
static void damage(uint8_t how)
{
    uint32_t back = how >> 2 & 15, frame = last_frame() - back;

    if (back >= last_frame())
        return;
    if (how % 4 == 0)
        lose_frames(frame, 1);
    else if (how % 4 == 1)
        swap_frames(frame, last_frame());
    else if (how % 4 == 2)
        copy_frame(frame);
    else
        cut_frame(frame, ROCE_PAYLOAD_AT + (how >> 6) * 24U);
}

/* A Terminate quotes the header of the first segment that its sender has not received. */
static bool can_quote(struct peers *p, int side)
{
    const GList *oldest = oldest_unreceived(p, !side);

    return !oldest || ((const struct sent *)oldest->data)->size >= XDR_WORD;
}

/* `argument` is the handle. The builders add OFFSET to every offset, so it is subtracted here. */
static void do_rdma(struct peers *p, enum kind kind, uint8_t argument, struct bytes bytes)
{
    uint32_t at = word_of(bytes, 0) - OFFSET;

    if (kind == STEP_INVALIDATE)
        send_with_invalidate(p, bytes, argument);
    else if (kind == STEP_WRITE)
        rdma_write(p, argument, at, after(bytes, XDR_WORD));
    else if (kind == STEP_READ)
        read_request(p, argument, at, word_of(bytes, 1));
    else if (kind == STEP_RESPOND)
        read_response(p, bytes);
    else if (rdm1_has_queue_pairs(p->transport))
        nak(p, argument >> 7, argument & 0x7fU);
    else if (can_quote(p, argument >> 7))
        terminate(p, argument >> 7, word_of(bytes, 0) >> 16);
}

static void take(struct peers **peers, enum kind kind, uint8_t argument, struct bytes bytes)
{
    struct peers *p = *peers;
    int side = argument & 1;

    switch (kind) {
    case STEP_MESSAGE:
        send_message(p, side, bytes);
        break;
    case STEP_BYTES:
        if (!rdm1_has_queue_pairs(p->transport))
            send_bytes(p, side, bytes);
        break;
    case STEP_SET_FLAGS:
        p->silent = argument & 1;
        p->marked = argument & 2;
        capture.drops_packets = argument & 4;
        capture.snap_length = (argument >> 3) * 8U;
        break;
    case STEP_PAUSE:
        idle_ms(INT64_C(1) << argument % 16);
        break;
    case STEP_ACKNOWLEDGE:
        acknowledge(p, side);
        break;
    case STEP_RESEND:
        resend(p, side, 1U + argument / 2);
        break;
    case STEP_CLOSE:
        (argument & 2 ? half_close : disconnect)(p, side);
        break;
    case STEP_CONNECT:
        *peers = connect_as(argument);
        break;
    case STEP_NOTIFY:
        notify_congestion(p, side);
        break;
    case STEP_DAMAGE:
        damage(argument);
        break;
    default:
        if (rdm1_is_native(p->transport))
            do_rdma(p, kind, argument, bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    capture_start();

    struct checked_engine *checked = checked_engine_new(data[0]);
    struct peers *peers = connect_as(data[1]);
    data += 2;
    size -= 2;
    for (struct fuzz_step step = {0}; fuzz_next_step(&data, &size, &step);)
        if (last_frame() < MAX_PACKETS)
            take(&peers, step.kind % STEP_KINDS, step.argument, bytes_of(step.bytes, step.size));
    for (uint32_t frame = 1; frame <= last_frame(); frame++) {
        const struct packet *packet = packet_at(frame);
        checked_engine_feed(checked,
                            (struct rdm1_captured){{packet->bytes.data, packet->bytes.size, packet->length},
                                                   packet->ns,
                                                   .link_type = packet->link_type});
    }
    checked_engine_finish(checked);
    scratch_release(0);
    return 0;
}
