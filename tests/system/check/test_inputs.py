"""However a capture was saved or is handed over, rdm1check gives the same result or names the cause."""
import bz2
import gzip
import json
import lzma
import os
import socket
import struct
import subprocess
import urllib.parse
import xml.etree.ElementTree as xml
import zipfile

from support import harness, rdma, tshark, wire
from support.checker import BY_TSHARK, Case, exchanges, report, run, zero_grant
from support.failures import FAILURES
from support.packets import CLIENT, Capture, Tcp, block, ethertype, ip_packet, pcapng
from support.workload import workload


class Inputs(Case):
    def setUp(self):
        super().setUp()
        self.path = zero_grant(self.tmp / "a.pcap")
        self.data = self.path.read_bytes()

    def write(self, data, name="b"):
        (self.tmp / name).write_bytes(data)
        return self.tmp / name

    def assertReadBy(self, engine, *arguments, **how):
        self.assertFindsZeroGrant(*arguments, **how)
        self.assertEqual(report(*arguments, **how)[1]["engine"], engine)

    def test_file_formats(self):
        for form, engine in (("pcapng", "builtin"), ("nsecpcap", "builtin"), ("snoop", "tshark"), ("netmon2", "tshark")):
            with self.subTest(form):
                subprocess.run(["editcap", "-F", form, self.path, self.tmp / form], check=True)
                data = (self.tmp / form).read_bytes()
                self.assertReadBy(engine, self.tmp / form)
                if form != "netmon2":
                    self.assertReadBy(engine, "-", input=gzip.compress(data[:99]) + gzip.compress(data[99:]))

    def test_archives_are_named_with_their_command(self):
        with zipfile.ZipFile(self.tmp / "a.zip", "w") as archive:
            archive.write(self.path)
        for data, cause in [(lzma.compress(self.data), "xz; unpack it with `xz -d`"), (bz2.compress(self.data), "`bzip2 -d`"),
                            ((self.tmp / "a.zip").read_bytes(), "zip; unpack it with `unzip`")]:
            self.assertRefused(run(self.write(data)), cause)

    def test_every_form_of_pcapng(self):
        packets = exchanges([8, 0, 8])[0].packets
        for how in ({"order": ">"}, {"resolution": 9}, {"resolution": 128 + 30}):
            with self.subTest(how):
                self.assertReadBy("builtin", self.write(pcapng(packets, **how)))
                self.assertAlmostEqual(report(self.tmp / "b")[1]["slowest"][0]["seconds"], 0.001, places=7)
        self.assertReadBy("builtin", self.write(pcapng(packets[:5]) + pcapng(packets[5:], order=">")))
        self.assertReadBy("builtin", self.write(pcapng([]) + b"".join(block(3, struct.pack("<I", len(p)) + p) for _, p in packets)))

    def test_link_types_and_tunnels_that_only_wireshark_knows(self):
        def relinked(link_type, wrap):
            records = (struct.pack("<4I", 1, round(seconds * 1e6), *2 * [len(wrap(p))]) + wrap(p) for seconds, p in packets)
            return struct.pack("<IHHIIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, link_type) + b"".join(records)

        def gtp(packet):
            header = struct.pack(">4HBBHI", 2152, 2152, 16 + len(packet), 0, 0x30, 255, len(packet), 1)
            return ip_packet("198.51.100.1", "198.51.100.2", 17, header + packet)

        for hosts in (("192.0.2.2", "192.0.2.1"), ("2001:db8::2", "2001:db8::1")):
            packets = exchanges([8, 0, 8], hosts=hosts)[0].packets
            for data in (relinked(104, lambda p: b"\x0f\0" + ethertype(p) + p), relinked(101, gtp)):
                self.assertReadBy("tshark", self.write(data))
                self.assertReadBy("tshark", "-", input=data)

    def test_a_pipe_that_needs_tshark_too_late_says_so(self):
        late = pcapng(exchanges([8] * 8000)[0].packets) + block(1, struct.pack("<HHI", 104, 0, 0)) + block(6, struct.pack("<5I", 1, 0, 0, 0, 0))
        self.assertRefused(run("-", input=late), "frame 16004 is of link type 104. That needs tshark, but a pipe cannot be read again")
        self.assertEqual(report(self.write(late))[1]["messages"], 16000)

    def test_wiresharks_own_preferences(self):
        capture = Capture()
        workload(rdma.QueuePairs(capture))
        capture.packets = [(seconds, p[:22] + struct.pack(">H", 4792) + p[24:]) for seconds, p in capture.packets]
        file = report("-o", "infiniband.rroce.port:4792", capture.save(self.path))[1]
        self.assertEqual((file["engine"], file["messages"], file["counts"]), ("tshark", 12, {}))
        self.assertRefused(run("-o", "tcp.bogus:1", self.path), "unknown preference")

    def test_standard_input_as_a_file_a_pipe_and_a_socket(self):
        with open(self.path, "rb") as file:
            self.assertFindsZeroGrant("-", stdin=file)
        self.assertFindsZeroGrant("-", input=self.data)
        self.assertFindsZeroGrant("/dev/stdin", input=gzip.compress(self.data))
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(self.data)
            ours.shutdown(socket.SHUT_WR)
            self.assertFindsZeroGrant("-", stdin=theirs)

    def test_ports_of_other_protocols(self):
        for ports in ((873, 2049), (445, 20049), (50000, 80)):
            with self.subTest(ports):
                self.assertFindsZeroGrant(zero_grant(self.path, ports=ports))

    def test_both_engines_and_the_plugin_give_one_report(self):
        capture, tcp = exchanges([8, 0, 8, 8])
        tcp.send(CLIENT, wire.call(9, arguments=bytes(900)), mss=200)
        tcp.close()
        capture.swap(13, 14)
        capture.packets.insert(5, capture.packets[3])
        capture.lose(9)
        hung = Capture()
        FAILURES["hung_call"](hung)
        custom = block(0xBAD, struct.pack("<I", 32473))
        paths = [capture.save(self.tmp / "rough.pcap"), self.write(pcapng(hung.packets, b"eth0", dropped=[3]) + custom),
                 *sorted(harness.SAMPLES.glob("*.pcap*"))]
        builtin, relayed = (json.loads(run("--format", "json", *options, *paths).stdout)["files"] for options in ([], BY_TSHARK))
        for path, file, other in zip(paths, builtin, relayed):
            with self.subTest(path.name):
                self.assertEqual((file.pop("engine"), other.pop("engine")), ("builtin", "tshark"))
                self.assertEqual(file, other)
                plugin = tshark.report(path)
                del plugin["format"], plugin["version"]
                self.assertEqual({key: file[key] for key in plugin}, plugin)

    def test_file_names_stay_text(self):
        name = b"-$(touch made) `x`; <&\"'>%s\x1b[2J\x1f\n\xff\xc3\xa9"
        shown = "-$(touch made) `x`; <&\"'>%s\\x1b[2J\\x1f\\x0a\\xffé"
        self.write(self.data, os.fsdecode(name))
        out = {form: run("--format", form, "--", name, cwd=self.tmp, env={"LC_ALL": "C"}).stdout
               for form in ("text", "json", "junit")}
        self.assertTrue(out["text"].startswith(f"FAIL {shown}: 1 error"), out["text"])
        self.assertEqual(json.loads(out["json"])["files"][0]["path"], name.decode(errors="replace"))
        self.assertEqual(xml.fromstring(out["junit"].encode())[0].get("name"), shown)
        self.assertFalse((self.tmp / "made").exists())

    def test_a_file_cut_short_is_checked_as_far_as_it_goes(self):
        status, file = report(self.write(self.data[:-10]))
        self.assertEqual((status, file["cut_short"], file["messages"]), (1, True, 5))
        healthy = exchanges([8] * 200)[0].save(self.path).read_bytes()
        for data in (healthy[:-10], gzip.compress(healthy)[:-100]):
            done = run("--fail-on", "warning", self.write(data))
            self.assertEqual(done.returncode, 0, done.stdout)
            self.assertIn("cut short", done.stdout.splitlines()[1])

    def test_a_file_damaged_in_the_middle_does_not_pass(self):
        healthy = exchanges([8] * 200)[0].save(self.path).read_bytes()
        done = run(self.write(healthy + struct.pack("<4I", 0, 0, 2**31, 2**31) + self.data[24:]))
        self.assertRefused(done, "damaged or corrupt")
        self.assertIn("replies 200", done.stdout)

    def test_a_capture_without_messages_does_not_pass(self):
        capture = Capture()
        Tcp(capture, ports=(700, 2049)).send(CLIENT, wire.record(wire.rpc_call(1)))
        for path, cause in [
            (self.tmp / "missing", "No such file"),
            (self.tmp, "is a directory"),
            ("/dev/null", "is a device"),
            (self.write(b"", "empty"), "no RPC-over-RDMA message"),
            (self.write(self.data[:24], "header"), "holds no packets"),
            (self.write(self.data[:50], "cut"), "cut short"),
            (self.write(b"Dear reader,\nthis is a letter.\n" * 9, "text"), "The file isn't a capture file"),
            (capture.save(self.tmp / "plain-nfs"), "no RPC-over-RDMA message in 4 packets"),
            (exchanges([8])[0].save(self.tmp / "headers-only", snaplen=54), "snap length"),
        ]:
            with self.subTest(path):
                self.assertRefused(run(path), cause)

    def test_one_unchecked_file_does_not_hide_the_others(self):
        done = run("-j", "1", self.tmp / "missing", self.path)
        self.assertRefused(done, "missing: No such file")
        self.assertEqual(done.stdout.splitlines()[0], "NOT CHECKED: of 2 files, 0 passed, 1 failed, 1 not checked")

    def test_the_adapter_and_port(self):
        data = pcapng(exchanges([8])[0].packets, b"verbs/1 device=mlx5_0 port=1 state=active mtu=4096 lanes=4 speed=EDR")
        self.assertIn("Adapter and port\n  mlx5_0 port 1, active, 4X EDR, MTU 4096\n", run(self.write(data)).stdout)
        self.assertEqual(report(self.write(data))[1]["interfaces"][0]["verbs"],
                         {"device": "mlx5_0", "port": "1", "state": "active", "mtu": "4096", "lanes": "4", "speed": "EDR"})

    def test_text_from_the_capture_stays_text(self):
        text = "<a&\"]]>'%s\x1b[2J\x1f\x9b\u202e\r\nPASS"
        shown = "<a&\"]]>'%s\\x1b[2J\\x1f\\xc2\\x9b\\xe2\\x80\\xae\\x0d\\x0aPASS"
        path = self.write(pcapng(exchanges([8])[0].packets, f"verbs/1 device={urllib.parse.quote(text)}".encode()))
        out = {form: run("--format", form, path).stdout for form in ("text", "json", "junit")}
        self.assertIn(f"  {shown}\n", out["text"])
        self.assertEqual(json.loads(out["json"])["files"][0]["interfaces"][0]["verbs"]["device"], text)
        self.assertIn(shown, xml.fromstring(out["junit"].encode()).find(".//system-out").text)


if __name__ == "__main__":
    harness.main()
