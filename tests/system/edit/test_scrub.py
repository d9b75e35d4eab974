"""Tests rdm1cap scrub's command line, its output files, and its handling of blocks other than packets."""
import gzip
import os
import signal
import struct
import subprocess
import time

from support import pcapng
from support.pcapng import COMMENT, DELIVERED, DESCRIPTION, DROPPED, FILTER, NAME
from system.edit import cases, promises
from system.edit.edits import EditCase
from system.edit.planted import IPV4, IPV6, Secrets
from support import harness, nfs, rdma
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp
from support.wire import message, words

PORT = ("verbs/1 device=mlx5_0 firmware=16.35.2000 node_guid={} vendor_id=0x2c9 part_id=4119 transport=InfiniBand port=1 "
        "state=active mtu=4096 lanes=4 speed=EDR link_layer=Ethernet")
GUID = "9c8b:7a69:5847:b6a5"


class Contents(EditCase):
    def test_only_numbers_are_left_of_the_blocks(self):
        frames = cases.Case("roce2").frames(Secrets())[1]
        counters = b"verbs-counters/1 device=mlx5_0 port=1 out_of_buffer=7 note=SECRET"
        counts = [(code, struct.pack("<Q", value)) for code, value in ((DROPPED, 3), (DELIVERED, len(frames) + 1))]
        self.original.write_bytes(b"".join([
            pcapng.section((COMMENT, b"verbs-inventory/1 host=SECRET status=ok"), (2, b"SECRET"), (3, b"SECRET"),
                           (4, b"SECRET")),
            pcapng.interface((NAME, b"SECRET"), (FILTER, b"\0host SECRET"), (COMMENT, b"SECRET"), (4, b"SECRET.."),
                             (6, b"SECRET"),
                             (DESCRIPTION, f"SECRET | {PORT.format(GUID)} netdev=SECRET colour=SECRET".encode())),
            pcapng.block(4, struct.pack("<HH", 1, 11) + b"addrSECRET\0\0" + bytes(4)),
            pcapng.block(10, b"KSLT" + struct.pack("<I", 6) + b"SECRET"), pcapng.block(0x7777, b"SECRET"),
            *(pcapng.packet(frame, (COMMENT, b"SECRET"), (3, b"\2SECRET"), time=cases.START * 10**6 + n) for n,
              frame in enumerate(frames)),
            pcapng.packet(pcapng.frame(1) + b"SECRET"),
            pcapng.block(pcapng.STATISTICS, struct.pack("<3I", 0, *divmod((cases.START + 1) * 10**6, 2**32)),
                         [(COMMENT, b"SECRET"), (COMMENT, counters), (2988, b"....SECRET"), *counts])]))
        file = self.assertScrubKeepsTheReport()
        self.assertNotIn(b"SECRET", self.out.read_bytes())
        self.assertEqual(file.descriptions, [PORT.format(promises.read_map(self.map)[GUID])])
        self.assertEqual(file.statistics[0].text(COMMENT), "verbs-counters/1 device=mlx5_0 port=1 out_of_buffer=7")
        self.assertEqual([file.statistics[0].count(code) for code in (DROPPED, DELIVERED)], [3, len(frames)])
        self.assertEqual((len(file.packets), file.others), (len(frames), []))

    def test_a_device_name_that_a_user_chose_is_replaced(self):
        self.original.write_bytes(pcapng.section()
                                  + pcapng.interface((DESCRIPTION, b"verbs/1 device=payroll port=1 netdev=eth0")))
        self.assertEqual(self.scrub().descriptions, ["verbs/1 device=rdma port=1 netdev=eth0"])

    def test_other_protocols_are_dropped(self):
        capture = Capture()
        link = rdma.QueuePairs(capture)
        kept = len(capture.packets)
        web, storage = Tcp(capture, (40000, 80)), rdma.QueuePairs(capture, qpn=(0x77, 0x78), private=(b"SECRET", b"SECRET"))
        web.send(CLIENT, b"GET /SECRET HTTP/1.1\r\n")
        Udp(capture, (53, 53)).send(SERVER, b"SECRET")
        storage.send(CLIENT, b"SECRET" * 20)
        storage.write(SERVER, 1, 0, b"SECRET" * 20)
        rdma.Iwarp(capture, private=(b"SECRET", b"SECRET"), ports=(40001, 4420)).send(CLIENT, b"SECRET" * 20)
        dropped = len(capture.packets) - kept
        link.send(CLIENT, message(1, nfs.getattr_call(1)))
        link.send(SERVER, message(1, nfs.getattr_reply(1)))
        file = self.assertScrubKeepsTheReport(capture.save(self.original))
        self.assertEqual(len(file.packets), kept + 4)
        self.assertIn(f"removed {dropped} packets of other protocols", self.talk)
        self.assertNotIn(b"SECRET", self.out.read_bytes())

    def test_the_addresses_in_the_set_up_are_those_of_the_packets(self):
        capture, addresses = Capture(), [bytes(map(int, host.split("."))) for host in IPV4]
        link = rdma.QueuePairs(capture, connect=False, hosts=IPV4)
        gids = b"".join(bytes(10) + b"\xff\xff" + address for address in addresses)
        request = (words(1, 0, 0, 0x01064E51) + bytes.fromhex(GUID.replace(":", "")) + bytes(8)
                   + words(0x1100)).ljust(56, b"\0") + gids
        link.manage(CLIENT, 0x10, request.ljust(140, b"\0") + words(0x00400123)
                    + b"".join(bytes(12) + each for each in addresses) + link.private[0])
        frame = self.scrub(capture.save(self.original)).frames[0]
        self.assertEqual([frame.count(frame[at:at + 4]) for at in (26, 30)], [3, 3])
        self.assertIn(bytes.fromhex(promises.read_map(self.map)[GUID].replace(":", "")), frame)
        self.assertIn(link.private[0], frame)
        self.assertFalse(any(each in frame for each in addresses))

    def test_short_names_stay_distinct_and_equal_names_equal(self):
        capture = Capture()
        names = [bytes([first, second]) for first in b"a\xc3" for second in range(1, 256)] + [b"a long name"] * 2
        link = rdma.QueuePairs(capture, acknowledge=False)
        for xid, name in enumerate(names):
            link.send(CLIENT, message(xid, nfs.lookup_call(xid, name)))
        replaced = [frame[138:138 + len(name)] for frame,
                    name in zip(self.scrub(capture.save(self.original)).frames[3:], names)]
        self.assertEqual(len(set(replaced)), len(names) - 1)
        self.assertEqual(replaced[-1], replaced[-2])
        self.assertLess(sum(a == b for a, b in zip(names, replaced)), 9)

    def test_each_run_has_its_own_key(self):
        cases.Case("roce2", {"hosts": IPV6}).save(self.original)
        runs = [(self.scrub().frames, promises.read_map(self.map)) for _ in range(2)]
        self.assertLessEqual(set(IPV6), set(runs[0][1]))
        self.assertEqual(set(runs[0][1].values()) & set(runs[1][1].values()), set())
        self.assertNotEqual(runs[0][0][9][102:-4], runs[1][0][9][102:-4])

    def test_it_says_what_it_kept_and_removed(self):
        cases.Case("roce2").save(self.original)
        packets = len(self.scrub().packets)
        for part in (f"kept {packets} of {packets} packets", "replaced 4 distinct addresses, 11 file names",
                     "28 directory entries, 2 link targets", "all file data"):
            self.assertIn(part, self.talk)
        self.assertNotIn("warning", self.talk)
        self.original.write_bytes(pcapng.section() + pcapng.interface() + pcapng.packet(pcapng.frame(1)))
        self.scrub()
        self.assertIn("warning: IN holds no RPC-over-RDMA", self.talk)


class Files(EditCase):
    def setUp(self):
        super().setUp()
        cases.Case("iwarp").save(self.original)
        self.content = self.original.read_bytes()

    def assertRefused(self, cause, *arguments, status=1, **how):
        before = {path: path.read_bytes() for path in self.tmp.iterdir() if path.is_file()}
        self.assertIn(cause, self.rdm1cap("scrub", *arguments, status=status, **how))
        self.assertEqual({path: path.read_bytes() for path in self.tmp.iterdir() if path.is_file()}, before)

    def test_both_files_are_private(self):
        self.rdm1cap("scrub", "--map", "map", "in", "out", umask=0)
        self.assertEqual([path.stat().st_mode & 0o777 for path in (self.out, self.map)], [0o600, 0o600])
        self.assertRegex(self.map.read_text(), rf"\A# scrub-map/1 kind original replacement\nipv4 {IPV4[0]} 2[45]\d\.")
        self.assertEqual(sorted(path.name for path in self.tmp.iterdir()), ["in", "map", "out"])
        self.assertEqual(self.original.read_bytes(), self.content)

    def test_gzip_and_standard_output(self):
        self.original.write_bytes(gzip.compress(self.content))
        with open(self.out, "wb") as out:
            self.rdm1cap("scrub", "--map", "map", "in", "-", stdout=out)
        self.assertEqual(promises.broken_by_scrub(self.original, self.out, promises.read_map(self.map)), [])

    def test_no_file_is_harmed(self):
        (self.tmp / "alias").symlink_to("in")
        (self.tmp / "taken").write_text("mine")
        for words_, cause in {"in": "IN and OUT", "- out": "regular file", "--force in alias": "same file",
                              "--force --map alias in out": "IN and the map", "--map ./out in out": "OUT and the map",
                              "--map - in -": "OUT and the map"}.items():
            with self.subTest(words_):
                self.assertRefused(cause, *words_.split(), status=2, stdout=subprocess.PIPE)
        with open(self.original, "ab") as appended:
            self.assertRefused("same file", "in", "-", status=2, stdout=appended)
        self.assertRefused("--force", "in", "taken")
        self.assertRefused("--force", "--map", "taken", "in", "out")

    def test_bad_input_leaves_nothing(self):
        self.out.write_text("an earlier copy")
        for content, cause in [(b"", "is empty"), (self.content[:-5], "cut short"), (b"some text", "neither pcap nor pcapng"),
                               (self.content + struct.pack("<4I", 0, 0, 2**32 - 1, 0), "damaged"),
                               (b"\x28\xb5\x2f\xfd....", "zstd -d"),
                               (self.content[:20] + struct.pack("<I", 105) + self.content[24:], "link type 105")]:
            with self.subTest(cause):
                self.original.write_bytes(content)
                self.assertRefused(cause, "--force", "--map", "map", "in", "out")
        self.assertRefused("No such file", "absent", "new")

    def test_a_full_disk_leaves_nothing(self):
        self.assertRefused("File too large", "--map", "map", "in", "out", before=["prlimit", "--fsize=4096"])
        self.assertRefused("No space left", "--map", "/dev/full", "in", "out")
        self.assertRefused("No space left", "--map", "map", "in", "/dev/full")

    def test_a_signal_leaves_nothing(self):
        """The map is a FIFO that nobody reads, so scrub blocks after it has opened OUT."""
        os.mkfifo(self.map)
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            argv = ["env", "--default-signal", harness.command("rdm1cap"), "scrub", "--map", self.map, self.original, self.out]
            with subprocess.Popen(argv) as process, open(f"/proc/{process.pid}/stat") as state:
                deadline = time.monotonic() + 60
                while not (any(self.tmp.glob(".rdm1-*")) and ") S " in os.pread(state.fileno(), 99, 0).decode()):
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.01)
                process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(sorted(path.name for path in self.tmp.iterdir()), ["in", "map"])


harness.main()
