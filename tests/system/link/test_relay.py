"""bridge --rdm1 both."""
import random
import socket

import peers
from support import harness, wire

FAULTY = wire.call(1, version=9) + b"RDM1\xff\xff\xff\xff" + random.Random(1).randbytes(300000) + b"RDM1\0"


class Relay(peers.Case):
    def relay(self, udp=False):
        sock, port = self.bound(udp)
        child = self.listening("bridge", "--connect", port, "--rdm1", "both", *["--udp"] * udp)
        return self.dial(child.port, udp), self.accept(sock)

    def test_faulty_bytes_and_each_half_close_pass_unchanged(self):
        client, server = self.relay()
        for sender, receiver in (client, server), (server, client):
            sender.send(FAULTY)
            sender.sock.shutdown(socket.SHUT_WR)
            self.assertEqual(receiver.read(len(FAULTY)), FAULTY)
            self.assertTrue(receiver.closed())

    def test_a_reset_closes_the_other_side(self):
        for _ in range(20):  # repeat, since the close sometimes arrives before the relay has seen its connect succeed
            client, server = self.relay()
            server.reset()
            self.assertTrue(client.closed())

    def test_a_full_direction_holds_back_its_sender_and_not_the_other(self):
        client, server = self.relay()
        sent = client.flood(FAULTY)
        server.send(b"other way")
        self.assertEqual(client.read(9), b"other way")
        self.assertTrue(server.read(sent) == (FAULTY * (sent // len(FAULTY) + 1))[:sent])

    def test_datagrams_keep_their_bounds(self):
        client, server = self.relay(udp=True)
        for datagram in wire.call(1), b"", b"junk", FAULTY[:65507]:
            for sender, receiver in (client, server), (server, client):
                sender.sock.send(datagram)
                self.assertEqual(receiver.frame(), datagram)


if __name__ == "__main__":
    harness.main()
