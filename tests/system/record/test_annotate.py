"""rdm1cap annotate."""
import bz2
import calendar
import gzip
import json
import lzma
import re
import socket
import struct
import subprocess
import time

from hardware import DATA, HostCase
from support.pcapng import (COMMENT, DESCRIPTION, DROPPED, NAME, STATISTICS, TSOFFSET, TSRESOL, File, block, frame, infiniband,
                    interface, packet, section)
from support import tshark
from support.harness import main

PORT_1 = ("verbs/1 device=mlx5_0 firmware=16.35.2000 node_guid=0c42:a103:0065:1f2e vendor_id=0x2c9 part_id=4119 "
          "hw_rev=0x1 transport=InfiniBand port=1 state=active mtu=4096 lid=17 lanes=4 speed=EDR "
          "link_layer=InfiniBand netdev=ib0")
SAVED = ["--from", DATA / "devices-1.json"]
ONE_PACKET = section() + interface((NAME, b"ib0")) + packet(frame(1))
COUNTERS = b"verbs-counters/1 device=mlx5_0 port=1 symbol_error=4"
HOST = re.escape(socket.gethostname())


def statistics(*options, order="<"):
    return block(STATISTICS, struct.pack(order + "III", 0, 1, 2), options, order)


def recorded(description=PORT_1, host="server", order="<"):
    """Returns a capture like one that rdm1cap records."""
    inventory = [(COMMENT, f"verbs-inventory/1 host={host} status=ok".encode())] if host else []
    return (section(*inventory, order=order) + interface((NAME, b"ib0"), (DESCRIPTION, description.encode()), order=order) +
            packet(frame(1), order=order) +
            statistics((COMMENT, COUNTERS), (COMMENT, b"mine"), (DROPPED, b"\3" * 8), order=order))


def undated(content):
    return re.sub(rb"time=[-0-9T:]+Z", b"", content)


def hosts(header):
    return re.findall(r"host=(\S+)", header.text(COMMENT))


def classic(packets, order="<", magic=0xA1B2C3D4, link=1):
    return struct.pack(order + "IHHIIII", magic, 2, 4, 0, 0, 65535, link) + b"".join(
        struct.pack(order + "IIII", 1700000000, 999999, len(data), len(data) + 7) + data for data in packets)


class Annotate(HostCase):
    def annotate(self, content, *options):
        (self.tmp / "in").write_bytes(content)
        self.rdm1cap("annotate", "--force", *options, "in", self.out)
        return File(self.out)

    def refused(self, content, message, *options, status=1, **how):
        """Checks that annotate fails, leaves IN and an existing OUT unchanged, and leaves no other file."""
        (self.tmp / "in").write_bytes(content)
        self.out.write_bytes(b"earlier")
        before = sorted(self.tmp.iterdir())
        self.assertRegex(self.rdm1cap("annotate", "--force", *options, "in", self.out, status=status, **how).stderr, message)
        self.assertEqual([(self.tmp / "in").read_bytes(), self.out.read_bytes()], [content, b"earlier"])
        self.assertEqual(sorted(self.tmp.iterdir()), before)

    def test_every_kind_of_classic_pcap(self):
        self.host.add("mlx5_0", {"interface": "ib0"})
        data = [frame(1, 61), b"", frame(2, 9000)]
        for order in "<>":
            for magic, scale in (0xA1B2C3D4, 1000), (0xA1B23C4D, 1):
                for pack in bytes, gzip.compress:
                    with self.subTest(order=order, magic=magic, pack=pack):
                        file = self.annotate(pack(classic(data, order, magic)))
                        self.assertEqual([(p.data, p.length, p.time) for p in file.packets],
                                         [(d, len(d) + 7, 1700000000 * 10**9 + 999999 * scale) for d in data])
                        self.assertEqual(file.descriptions, [PORT_1])

    def test_all_else_survives_byte_for_byte(self):
        for order in "<>":
            other = interface((NAME, b"lo"), (DESCRIPTION, b"Loopback"), link=101, order=order)
            packets = [packet(frame(1, 63), (COMMENT, b"look"), on=1, order=order), packet(b"E", order=order)]
            custom = block(0xBAD, b"\0\0\x7e\xd9 private", order=order)
            file = self.annotate(
                section((COMMENT, b"run 7"), (4, b"dumpcap"), order=order) + other + custom +
                interface((NAME, b"ib0"), (DESCRIPTION, b"Uplink"), (COMMENT, b"rack 2"), order=order) +
                b"".join(packets), *SAVED)
            self.assertEqual([each.raw for each in file.packets + file.others + file.interfaces[:1]],
                             [*packets, custom, other])
            self.assertEqual(file.descriptions[1], "Uplink | " + PORT_1)
            self.assertEqual([file.interfaces[1].all(COMMENT)[0].decode(), file.sections[0].text(4)], ["rack 2", "dumpcap"])
            self.assertEqual(file.sections[0].text(COMMENT).splitlines()[:3],
                             ["run 7", "verbs-inventory/1 host=server status=ok", PORT_1])

    def test_sections_of_both_byte_orders(self):
        big = section(order=">") + interface((NAME, b"ib0"), order=">") + packet(frame(2), order=">")
        file = self.annotate(ONE_PACKET + big, *SAVED)
        self.assertEqual((file.descriptions, file.frames), ([PORT_1] * 2, [frame(1), frame(2)]))

    def test_the_file_says_that_it_was_annotated_and_when(self):
        self.host.env["TZ"] = "JST-9"
        before = int(time.time())
        file = self.annotate(ONE_PACKET + interface((NAME, b"lo")), *SAVED)
        mark = file.interfaces[0].text(COMMENT)
        self.assertIn(calendar.timegm(time.strptime(mark, "verbs-annotated/1 time=%Y-%m-%dT%H:%M:%SZ")),
                      range(before, int(time.time()) + 1))
        self.assertEqual([file.sections[0].all(COMMENT)[-1].decode(), file.interfaces[1].text(COMMENT)], [mark, ""])
        self.assertIn(mark, subprocess.check_output(["capinfos", self.out], text=True))

    def test_an_annotated_port_is_replaced_from_the_same_host_only(self):
        original = section((COMMENT, b"mine")) + interface((NAME, b"ib0"), (DESCRIPTION, b"Uplink")) + packet(frame(1))
        self.host.add("other0", {"interface": "ib0"}, guid=7)
        self.annotate(original, *SAVED)
        once = self.out.read_bytes()
        subprocess.run(["mergecap", "-w", self.tmp / "saved", self.out], check=True)
        for content in once, (self.tmp / "saved").read_bytes():
            self.assertIn("port=2", self.annotate(content, "--device", "mlx5_0:2", *SAVED).descriptions[0])
            self.refused(content, f"has the annotated port mlx5_0:1 of host server, and would get the port other0:1 of host {HOST};")
        self.assertIn("device=other0", self.annotate(once, "--replace").descriptions[0])
        self.assertNotIn(b"mlx5_0", self.out.read_bytes())
        self.annotate(self.out.read_bytes(), "--replace", *SAVED)
        self.assertEqual(undated(self.out.read_bytes()), undated(once))

    def test_a_measured_port_needs_replace(self):
        self.refused(recorded(), r"interface 0 \(ib0\) has the measured port mlx5_0:1 of host server, and would get the port "
                     "mlx5_0:2 of host server; --replace allows that", "--device", "mlx5_0:2", *SAVED)
        self.refused(recorded(PORT_1.replace("mtu=4096", "mtu=1024")), r"mlx5_0:1 of host server \(mtu 1024 -> 4096\)", *SAVED)
        self.refused(recorded(host=None), "has the measured port mlx5_0:1, and would get", "--device", "mlx5_0:2", *SAVED)
        self.refused(recorded("verbs/2 device=later"), "measured port without a readable name", *SAVED)
        self.refused((DATA / "recording-1.pcapng").read_bytes(), "measured port mlx5_0:1", "--device", "mlx5_0:2", *SAVED)

    def test_a_measured_port_that_is_the_same_stays_measured(self):
        file = self.annotate(recorded(), *SAVED)
        self.assertEqual([file.interfaces[0].all(COMMENT), file.statistics[0].all(COMMENT)], [[], [COUNTERS, b"mine"]])
        self.assertEqual(file.sections[0].all(COMMENT)[0], b"verbs-inventory/1 host=server status=ok")

    def test_another_hosts_port_needs_replace(self):
        portless = recorded("no RDMA port", "my%20client")
        self.refused(portless, "was recorded on host my client, and would get the port mlx5_0:1 of host server; --replace", *SAVED)
        self.refused(recorded(host="client"), "mlx5_0:1 of host client, and would get the port mlx5_0:1 of host server;", *SAVED)
        (self.tmp / "d.json").write_text((DATA / "devices-1.json").read_text().replace('"host"', '"other"'))
        self.refused(portless, "mlx5_0:1 of an unnamed host;", "--from", "d.json")
        self.assertEqual(self.annotate(portless, "--replace", *SAVED).descriptions, [PORT_1])
        self.assertNotIn(b"client", self.out.read_bytes())
        self.assertEqual(self.annotate(recorded("no RDMA port"), *SAVED).descriptions, [PORT_1])

    def test_replace_removes_the_counters_and_keeps_the_counts(self):
        for order in "<>":
            file = self.annotate(recorded(order=order), "--replace", "--device", "mlx5_0:2", *SAVED)
            self.assertIn("port=2", file.descriptions[0])
            self.assertEqual(file.statistics[0].raw, statistics((COMMENT, b"mine"), (DROPPED, b"\3" * 8), order=order))

    def test_replace_leaves_what_belongs_to_other_interfaces(self):
        theirs = recorded("verbs/1 device=old node_guid=0000:0000:0000:0007", "client")
        self.annotate(recorded() + theirs, "--replace", "-i", 0, "--device", "mlx5_0:2", *SAVED)
        self.assertEqual([each.all(COMMENT) for each in File(self.out).statistics], [[b"mine"], [COUNTERS, b"mine"]])
        self.assertEqual([hosts(each) for each in File(self.out).sections], [["server"], ["client"]])
        merged = self.annotate(theirs + interface((NAME, b"eth1")), "--replace", "-i", 1, "--device", "mlx5_0:2", *SAVED)
        self.assertEqual((hosts(merged.sections[0]), merged.statistics[0].all(COMMENT)[0]), (["client", "server"], COUNTERS))

    def test_text_added_to_the_inventory_survives(self):
        comment = b"verbs-inventory/1 host=server status=ok\nverbs/1 device=old\nFile created by merging"
        file = self.annotate(section((COMMENT, comment)) + interface((NAME, b"ib0")), *SAVED)
        self.assertEqual(file.sections[0].all(COMMENT)[0], b"File created by merging")

    def test_a_saved_listing_gives_what_the_host_gives(self):
        self.host.add("hca", {"interface": "ib0", "speed": 256, "mtu": 7}, firmware=b'1 "b" \x1f%41=\n\xc3\xa9')
        (self.tmp / "d.json").write_text(self.rdm1cap("devices", "--json").stdout)
        self.annotate(ONE_PACKET)
        direct, saved = self.out.read_bytes(), self.annotate(ONE_PACKET, "--from", "d.json")
        self.assertEqual(undated(self.out.read_bytes()), undated(direct))
        self.assertRegex(saved.descriptions[0], 'firmware=1%20"b"%20%1F%2541=%0A%C3%A9 .* mtu_code=7 .* speed=XDR')

    def test_an_inventory_too_large_for_one_comment(self):
        for name in "a", "b":
            self.host.add(name, *[{}] * 250)
        comments = self.annotate(ONE_PACKET, "--device", "b:250").sections[0].text(COMMENT)
        self.assertEqual(comments.count("\nverbs/1 "), 500)

    def test_it_does_not_guess(self):
        two = section() + interface((NAME, b"eth0")) + interface((NAME, b"eth1"))
        self.refused(ONE_PACKET, "no RDMA port to add; --from")
        self.refused(classic([]), "--device takes mlx5_0:1, mlx5_0:2", *SAVED)
        self.refused(classic([]), "several ports", "--device", "mlx5_0", *SAVED)
        self.refused(ONE_PACKET, "no RDMA port mlx5_0:3; there are", "--device", "mlx5_0:3", *SAVED)
        self.refused(two + interface(), "no RDMA port nosuch", "--device", "nosuch", *SAVED)
        self.refused(two, r"--interface takes one of 0 \(eth0\), 1 \(eth1\)", "--device", "mlx5_0:2", *SAVED)
        self.refused(two, "no such interface", "-i", "2", *SAVED)
        for choice in "1", "eth1":
            first, second = self.annotate(two, "--device", "mlx5_0:2", "-i", choice, *SAVED).descriptions
            self.assertEqual(first, "")
            self.assertIn("port=2 state=down mtu=1024 lid=0 lanes=4 speed_code=512", second)

    def test_two_hosts_interfaces_of_one_name(self):
        theirs = interface((NAME, b"ib0"), (DESCRIPTION, b"verbs/1 node_guid=0000:0000:0000:0007"))
        self.refused(ONE_PACKET + theirs, "different hosts", *SAVED)
        self.assertEqual(self.annotate(ONE_PACKET + theirs, "-i", "0", *SAVED).interfaces[1].raw, theirs)

    def test_link_type_247(self):
        ticks = {"nanoseconds": ([(TSRESOL, b"\x09")], 1700000000999999999, "1700000000.999999999"),
                 "binary, offset": ([(TSRESOL, b"\x8a"), (TSOFFSET, struct.pack(">q", 1700000000))], 1536,
                                    "1700000001.500000000")}
        cases = {name: (section(order=">") + interface(*options, link=247, order=">") +
                        packet(infiniband(9), (COMMENT, b"ack"), time=tick, order=">"), epoch, 30, ["ack"])
                 for name, (options, tick, epoch) in ticks.items()}
        cases["classic"] = classic([infiniband(9)], link=247), "1700000000.999999000", 37, []
        for name, (content, epoch, length, comments) in cases.items():
            with self.subTest(name):
                self.assertEqual(self.annotate(content).packets[0].data[16:], infiniband(9))
                expected = {"frame.time_epoch": [epoch], "frame.len": [length], "frame.comment": comments,
                            "infiniband.lrh.slid": [17], "infiniband.bth.psn": [9]}
                self.assertEqual(tshark.fields(self.out, list(expected), plugin=False), expected)

    def test_other_formats_say_how_to_convert(self):
        for content, message in [(bz2.compress(ONE_PACKET), "bzip2 -d"), (lzma.compress(ONE_PACKET), "xz -d"),
                                 (b"\x28\xb5\x2f\xfd....", "zstd -d"), (b"\x04\x22\x4d\x18....", "lz4 -d"),
                                 (b"snoop\0\0\0" + bytes(8), "editcap -F pcapng"), (b"", "empty")]:
            self.refused(content, message, *SAVED)

    def test_damage_is_named(self):
        head = section() + interface((NAME, b"ib0"))
        bad_sum = bytearray(gzip.compress(ONE_PACKET))
        bad_sum[-6] ^= 1
        for content, message in [
                (ONE_PACKET[:-5], f"cut short in the record at byte {len(head)}"), (classic([frame(1)])[:-1], "cut short"),
                (classic([])[:20], "cut short"), (gzip.compress(ONE_PACKET)[:-12], "cut short"),
                (bytes(bad_sum), "incorrect data check"), (ONE_PACKET[:-4] + bytes(4), "two lengths"),
                (head + struct.pack("<III", 6, 2**31, 0), "16 MiB"), (head + struct.pack("<III", 6, 13, 0), "impossible"),
                (classic([]) + struct.pack("<IIII", 0, 0, 2**32 - 1, 0), "16 MiB"), (head + block(6, bytes(8)), "too short"),
                (head + block(6, struct.pack("<5I", 0, 0, 0, 1, 1)), "too short"), (section() + block(1, b""), "too short"),
                (section() + block(1, bytes(8) + struct.pack("<HH", 2, 99)), "too short"),
                (head + packet(frame(1), on=1), "not described")]:
            with self.subTest(message):
                self.refused(content, message, *SAVED)

    def test_a_failed_write_leaves_nothing(self):
        self.refused(ONE_PACKET + packet(frame(2, 9000)), "File too large", *SAVED, before=["prlimit", "--fsize=4096"])

    def test_bad_listings(self):
        good = (DATA / "devices-1.json").read_text()
        for text, message in [("", "format"), ("DEVICE  FIRMWARE", "not what"), ("[]", "format"), ("[" * 10**5, "limit"),
                              ('{"format": 2}', "is not 1"), ('{"format": 1, "devices": [7]}', "ports"),
                              (good.replace("4096", "1500"), '"mtu" has a value'), (good.replace("713", "-1"), "vendor_id"),
                              (good.replace('"number": 1,', ""), '"number" is missing'), ("null", "format"),
                              (good + good, "unexpected character"), ('{"format": 1,\n"devices":\n}', "line 3: unexpected"),
                              ('{"format": 1, "devices": [', "line 1: unexpected end"), (good + "\0", "not UTF-8"),
                              ('{\n"host": "\udce9"}', "line 2: not UTF-8"), ("[" * 10**4 + "]" * 10**4, "format"),
                              (good.replace("713", str(2**64 + 713)), "vendor_id"), (good.replace('"mlx5_0"', "NaN"), "name"),
                              (good.replace("713", "true"), "vendor_id"), (good.replace("mlx5_0", r"a\u0000b"), '"name" has')]:
            with self.subTest(message):
                (self.tmp / "d.json").write_text(text, errors="surrogateescape")
                self.refused(ONE_PACKET, message, "--from", "d.json")

    def test_a_listing_from_a_later_release_or_another_editor(self):
        listing = json.loads((DATA / "devices-1.json").read_text())
        listing["devices"][0]["ports"][0].update(speed="GDR", speed_code=512, colour="red", lid=17.0)
        (self.tmp / "d.json").write_text("\ufeff" + json.dumps(listing, indent=1).replace("\n", "\r\n"), encoding="utf-8")
        self.assertIn("lid=17 lanes=4 speed_code=512", self.annotate(ONE_PACKET, "--from", "d.json").descriptions[0])

    def test_files_are_protected(self):
        self.annotate(ONE_PACKET, *SAVED)
        (self.tmp / "alias").symlink_to("in")
        self.assertIn("--force", self.rdm1cap("annotate", *SAVED, "in", self.out, status=1).stderr)
        self.assertIn("same file", self.rdm1cap("annotate", "--force", *SAVED, "in", "alias", status=2).stderr)
        self.assertEqual((self.tmp / "in").read_bytes(), ONE_PACKET)

    def test_other_programs_read_it(self):
        (self.tmp / "in\udcff").write_bytes(classic([frame(1)]))
        with open(self.out, "wb") as out:
            self.rdm1cap("annotate", *SAVED, "--device", "mlx5_0:1", "in\udcff", "-", stdout=out)
        self.assertIn(PORT_1, subprocess.check_output(["capinfos", self.out], text=True))
        self.assertIn("0x88b5", subprocess.run(["tcpdump", "-nr", "-"], input=self.out.read_bytes(), capture_output=True,
                                               check=True).stdout.decode())


main()
