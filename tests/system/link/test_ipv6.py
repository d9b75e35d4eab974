import socket
import unittest

import peers
from support import harness


def has_ipv6():
    try:
        with socket.socket(socket.AF_INET6) as sock:
            sock.bind(("::1", 0))
        return True
    except OSError:
        return False


@unittest.skipUnless(has_ipv6(), "loopback has no IPv6 address")
class Ipv6(peers.Case):
    def test_ping_through_a_relay_from_one_family_to_the_other(self):
        for udp in [], ["--udp"]:
            server = self.listening("serve", *udp, listen="[::1]:0")
            self.assertIn("listening on [::1]:", server.talk)
            relay = self.listening("bridge", "--connect", f"[::1]:{server.port}", "--rdm1", "both", *udp)
            for address in f"[::1]:{server.port}", relay.port:
                self.assertIn(b"100 answered", self.run_to_end(0, "ping", "--connect", address, *udp).out)

    def test_conform_in_both_roles(self):
        self.conform(0, "--connect", f"[::1]:{self.listening('serve', listen='[::1]:0').port}", "--timeout", 30000)
        cases = self.conform(0, "--listen", "[::1]:0", "--only", "calls,grant", "--timeout", 30000, "--", "sh", "-c",
                             'exec "$0" ping --connect "$RDM1_ADDRESS"', harness.command("rdm1link"))
        self.assertEqual(peers.named(cases, "pass"), ["calls", "grant"])

    def test_an_ipv4_peer_of_an_ipv6_socket(self):
        for udp in [], ["--udp"]:
            port = self.listening("serve", *udp, listen="[::ffff:127.0.0.1]:0").port
            self.assertIn(b"100 answered", self.run_to_end(0, "ping", "--connect", port, *udp).out)


if __name__ == "__main__":
    harness.main()
