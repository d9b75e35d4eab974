"""Tests the file of rdm1link -w, as tshark and rdm1check read it."""
import os
import resource
import subprocess
import time

import peers
from support import harness, tshark, wire
from test_ipv6 import has_ipv6

CHECKSUMS = [word for name in ("ip", "tcp", "udp") for word in ("-o", f"{name}.check_checksum:TRUE")]


class Recording(peers.Case):
    def setUp(self):
        super().setUp()
        self.file = self.tmp / "a.pcapng"

    def expect_no_findings(self, file, messages):
        status, report = peers.check(file, "--fail-on", "warning")
        self.assertEqual((status, report["messages"]), (0, messages), report["findings"])

    def test_each_command_records_a_valid_link(self):
        for udp in [], ["--udp"]:
            files = [self.tmp / f"{name}{len(udp)}.pcapng" for name in ("serve", "relay", "ping")]
            server = self.listening("serve", "--grant", 4, "-w", files[0], *udp)
            relay = self.listening("bridge", "--connect", server.port, "--rdm1", "both", "-w", files[1], *udp)
            self.run_to_end(0, "ping", "--connect", relay.port, "--window", 8, "-w", files[2], *udp,
                            "--count", 20, "--size", 1000 if udp else 200000)
            self.assertEqual((relay.stop(), server.stop()), (0, 0))
            for file in files:
                self.expect_no_findings(file, 40)

    def test_packets_have_the_real_addresses_bytes_and_times_and_sound_headers(self):
        sent = wire.call(1) + wire.call(2, 0, b"odd")
        for host, ip in [("127.0.0.1", "ip")] + [("::1", "ipv6")] * has_ipv6():
            for layer in "tcp", "udp":
                started = time.time()
                server = self.listening("serve", "-w", self.file, "--force", *["--udp"] * (layer == "udp"),
                                        listen=f"[{host}]:0")
                peer = self.dial(server.port, layer == "udp", host)
                peer.send(sent)
                received = peer.frame() + peer.frame()
                server.stop()
                names = [f"{ip}.src", f"{layer}.srcport", f"{layer}.payload", f"{layer}.checksum.status",
                         "frame.time_epoch", "frame.interface_name", "tcp.analysis.flags", "ip.checksum.status"]
                rows = [line.split("\t") for line in tshark.read(
                    self.file, *CHECKSUMS, "-T", "fields", *(f"-e{name}" for name in names), plugin=False).splitlines()]
                streams = {}
                for address, port, payload, checksum, seconds, interface, oddities, ip_checksum in rows:
                    self.assertEqual((address, checksum, interface, oddities), (host, "1", "lo", ""))
                    self.assertEqual(ip_checksum, "1" if ip == "ip" else "")
                    self.assertTrue(started - 1 < float(seconds) < time.time() + 1)
                    streams[int(port)] = streams.get(int(port), b"") + bytes.fromhex(payload)
                self.assertEqual(streams, {peer.sock.getsockname()[1]: sent, server.port: received})

    def test_ip_ids_count_up_at_each_end(self):
        port = self.listening("serve").port
        self.run_to_end(0, "ping", "--connect", port, "--count", 3, "-w", self.file)
        for end in "src", "dst":
            ids = tshark.read(self.file, "-Y", f"tcp.{end}port == {port}", "-Tfields", "-eip.id", plugin=False).split()
            self.assertGreater(len(ids), 3)
            self.assertEqual([int(text, 0) for text in ids], list(range(1, len(ids) + 1)))

    def test_a_repeated_datagram_is_not_taken_for_a_mirrors_copy(self):
        for host in ["127.0.0.1"] + ["::1"] * has_ipv6():
            server = self.listening("serve", "--udp", "-w", self.file, "--force", listen=f"[{host}]:0")
            peer = self.dial(server.port, True, host)
            for xid in 7, 7, 7, 8:
                peer.send(wire.call(xid))
                peer.frame()
            server.stop()
            self.expect_no_findings(self.file, 8)
            rows = tshark.read(self.file, *CHECKSUMS, "-Tfields", "-eudp.checksum.status", "-eipv6.fraghdr.ident",
                               plugin=False).splitlines()
            self.assertEqual([row.split("\t")[0] for row in rows], ["1"] * 8)
            self.assertEqual([len(row.split()) - 1 for row in rows], [0, 0, *[int(host == "::1")] * 4, 0, 0])

    def test_the_file_says_what_it_is_and_holds_the_verbs_inventory(self):
        self.listening("serve", "-w", self.file).stop()
        about = subprocess.run(["capinfos", self.file], capture_output=True, text=True, check=True).stdout
        for text in "rdm1link", "headers are reconstructed", "verbs-inventory/1":
            self.assertIn(text, about)

    def test_a_killed_listener_leaves_what_it_had_recorded(self):
        server = self.listening("serve", "-w", self.file)
        peer = self.dial(server.port)
        peer.send(wire.call(7))
        answer = peer.frame()
        self.eventually(lambda: answer in self.file.read_bytes())
        server.process.kill()
        self.expect_no_findings(self.file, 2)

    def test_standard_output_holds_only_the_recording(self):
        child = self.run_to_end(0, "ping", "--connect", self.listening("serve").port, "--count", 3, "-w", "-")
        self.assertIn("3 answered", child.talk)
        self.file.write_bytes(child.out)
        self.expect_no_findings(self.file, 6)

    def test_a_file_is_overwritten_only_by_force_whatever_its_name(self):
        file = self.tmp / os.fsdecode(b"caf\xe9 $x.pcapng")
        file.write_bytes(b"precious")
        ping = ("ping", "--connect", self.listening("serve").port, "-w", file)
        self.assertIn("--force", self.run_to_end(1, *ping).talk)
        self.assertEqual(file.read_bytes(), b"precious")
        self.run_to_end(0, *ping, "--force", env={**os.environ, "LC_ALL": "C"})
        self.assertEqual(file.read_bytes()[:4], b"\n\r\r\n")

    def test_a_full_disk_stops_the_listener_and_leaves_whole_packets(self):
        server = self.listening("serve", "-w", self.file)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20000, 20000))
        self.start("ping", "--connect", server.port, "--count", 1000).wait()
        self.assertEqual(server.wait(), 1)
        self.assertIn("recording is incomplete", server.talk)
        self.assertGreater(len(tshark.read(self.file, plugin=False).splitlines()), 10)


if __name__ == "__main__":
    harness.main()
