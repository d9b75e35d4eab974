"""An independent implementation of the packet checksums, written from their specifications."""
import struct
import zlib

TCP, UDP, ROCE_PORT = 6, 17, 4791


def reflected_crc(polynomial, mask):
    def entry(value):
        for _ in range(8):
            value = value >> 1 ^ polynomial * (value & 1)
        return value

    def crc(data):
        value = mask
        for byte in data:
            value = table[(value ^ byte) & 0xFF] ^ value >> 8
        return value ^ mask

    table = [entry(value) for value in range(256)]
    return crc


crc32c, vcrc = reflected_crc(0x82F63B78, 0xFFFFFFFF), reflected_crc(0xD008, 0xFFFF)


def internet(data):
    total = sum(struct.unpack(f">{(len(data) + 1) // 2}H", data + bytes(len(data) % 2)))
    return struct.pack(">H", 0xFFFF - (total % 0xFFFF or 0xFFFF))


def icrc(packet, bth_at, variant=()):
    """Returns the ICRC of the bytes from the IP header or GRH up to the ICRC. The LRH counts as all ones."""
    masked = bytearray(packet)
    for at in (*variant, bth_at + 4):
        masked[at] = 0xFF
    if masked[0] >> 4 == 6:
        masked[0] |= 0x0F
    return struct.pack("<I", zlib.crc32(b"\xff" * 8 + masked))


def fill_ip(packet):
    """Returns the packet with valid IPv4, TCP or UDP, and RoCE v2 checksums. Trailing padding is kept."""
    p, six = bytearray(packet), packet[0] >> 4 == 6
    size, protocol = (40, p[6]) if six else (20, p[9])
    end = int.from_bytes(p[4:6], "big") + 40 if six else int.from_bytes(p[2:4], "big")
    if not six:
        p[10:12] = internet(p[:10] + p[12:20])
    if protocol not in (TCP, UDP) or (not six and int.from_bytes(p[6:8], "big") & 0x3FFF):
        return bytes(p)
    at = size + (16 if protocol == TCP else 6)
    if protocol == UDP and int.from_bytes(p[size + 2:size + 4], "big") == ROCE_PORT:
        p[end - 4:end] = icrc(p[:end - 4], size + 8, (*((1, 2, 3, 7) if six else (1, 8, 10, 11)), at, at + 1))
    p[at:at + 2] = bytes(2)
    total = internet(p[8 if six else 12:size] + struct.pack(">HH", protocol, end - size) + p[size:end])
    p[at:at + 2] = b"\xff\xff" if protocol == UDP and total == bytes(2) else total
    return bytes(p)


def fill_ethernet(frame):
    if frame[12:14] == b"\x89\x15":
        return frame[:-4] + icrc(frame[14:-4], 40, (1, 2, 3, 7))
    return frame[:14] + fill_ip(frame[14:])


def fill_infiniband(packet):
    """Fills in the CRCs of a packet without a GRH, whose ICRC covers the LRH except for the virtual lane."""
    masked = bytearray(packet[:-6])
    masked[0] |= 0xF0
    masked[12] = 0xFF
    packet = packet[:-6] + struct.pack("<I", zlib.crc32(masked))
    return packet + struct.pack("<H", vcrc(packet))


def fill(transport, packet):
    """Fills in the checksums of a packet from planted.planted()."""
    if transport == "infiniband":
        return packet[:16] + fill_infiniband(packet[16:])
    return fill_ethernet(packet) if transport == "roce1" else fill_ip(packet)
