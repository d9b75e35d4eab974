"""rdm1cap devices, against the stand-in verbs library."""
import errno
import json

from hardware import DATA, HostCase, put
from support.harness import main

LANES = {1: 1, 2: 4, 4: 8, 8: 12, 16: 2}
SPEEDS = {1: ("SDR", 2.5), 2: ("DDR", 5), 4: ("QDR", 10), 8: ("FDR10", 10), 16: ("FDR", 14), 32: ("EDR", 25),
          64: ("HDR", 50), 128: ("NDR", 100), 256: ("XDR", 200)}


class Devices(HostCase):
    def listing(self):
        return json.loads(self.rdm1cap("devices", "--json").stdout)

    def ports(self):
        return [port for device in self.listing()["devices"] for port in device["ports"]]

    def test_format_1(self):
        self.host.add("mlx5_0", {"interface": "ib0"}, {"state": 1, "mtu": 3, "lid": 0, "speed": 512, "link_layer": 2})
        self.assertEqual({**self.listing(), "host": "server"}, json.loads((DATA / "devices-1.json").read_text()))

    def test_table(self):
        self.host.add("mlx5_0", {"interface": "ib0"}, {"state": 9, "mtu": 6, "width": 3, "speed": 512})
        self.assertEqual(self.rdm1cap("devices").stdout.splitlines(), [
            "DEVICE  FIRMWARE    NODE GUID            VENDOR  PART  HW REV  TRANSPORT",
            "mlx5_0  16.35.2000  0c42:a103:0065:1f2e  0x2c9   4119  0x1     InfiniBand",
            "",
            "DEVICE  PORT  STATE   MTU     LID  WIDTH   SPEED     RATE      LINK LAYER  INTERFACE",
            "mlx5_0  1     active  4096    17   4x      EDR       100 Gb/s  InfiniBand  ib0",
            "mlx5_0  2     code 9  code 6  17   code 3  code 512  -         InfiniBand  -"])

    def test_real_structs_read_as_ibv_devinfo_read_them(self):
        self.host.add_real("rxe0")
        self.host.add_real("siw0")
        put(self.host.devices / "siw0/iwarp", b"")
        rxe, siw = self.listing()["devices"]
        self.assertEqual([rxe[key] for key in ("firmware", "node_guid", "vendor_id", "part_id", "transport")],
                         ["0.0.0", "5054:00ff:fe00:0202", 0xFFFFFF, 0, "InfiniBand"])
        self.assertEqual([rxe["ports"][0][key] for key in ("state", "mtu", "lanes", "rate_gbps", "link_layer")],
                         ["active", 1024, 1, 2.5, "Ethernet"])
        self.assertEqual([siw["vendor_id"], siw["part_id"], siw["transport"]], [0x626D74, 1, "iWARP"])

    def test_every_width_and_speed(self):
        self.host.add("hca", *({"width": width, "speed": speed} for width in LANES for speed in SPEEDS))
        self.assertEqual([(port["lanes"], port["speed"], port["rate_gbps"]) for port in self.ports()],
                         [(lanes, name, lanes * rate) for lanes in LANES.values() for name, rate in SPEEDS.values()])

    def test_every_state_and_mtu(self):
        self.host.add("hca", *({"state": code, "mtu": code} for code in range(7)))
        self.assertEqual([(port["state"], port["mtu"], port["mtu_code"]) for port in self.ports()],
                         [("nop", None, 0), ("down", 256, 1), ("init", 512, 2), ("armed", 1024, 3), ("active", 2048, 4),
                          ("active-defer", 4096, 5), (None, None, 6)])

    def test_a_library_without_the_extended_query(self):
        self.host.add("old", {"speed": 16}, flags=["legacy"])
        self.assertEqual(self.ports()[0]["rate_gbps"], 56)

    def test_a_library_with_only_the_required_functions(self):
        self.host.add("hca", {})
        self.host.use_minimal_library()
        self.assertEqual(self.ports()[0]["rate_gbps"], 100)

    def test_an_odd_name_is_escaped_once(self):
        self.host.add("a\x1b\u009bé", {})
        self.host.refuse("a\x1b\u009bé", "query_device", errno.EIO)
        self.assertIn(r"a\x1b\xc2\x9bé is skipped", self.rdm1cap("devices", encoding="utf-8").stderr)

    def test_odd_firmware_stays_text(self):
        self.host.add("a", {}, firmware=b'1 "b"\\ \x1b[2J\x1f\n%41=\xff')
        self.host.add("b", {}, firmware=b"x" * 64)
        self.assertEqual([device["firmware"] for device in self.listing()["devices"]],
                         ['1 "b"\\ \x1b[2J\x1f\n%41=\ufffd', "x" * 64])
        self.assertIn(r'1 "b"\ \x1b[2J\x1f\x0a%41=\xff', self.rdm1cap("devices").stdout)

    def test_what_does_not_answer_is_left_out_and_named(self):
        self.host.add("locked0", {})
        self.host.refuse("locked0", "open_device", errno.EACCES)
        self.host.add("open0", {}, {})
        (self.host.devices / "open0/port1").unlink()
        done = self.rdm1cap("devices", "--json")
        self.assertEqual([(d["name"], [p["number"] for p in d["ports"]]) for d in json.loads(done.stdout)["devices"]],
                         [("open0", [2])])
        self.assertRegex(done.stderr, "locked0 is skipped.*Permission denied.*\n.*open0:1 is skipped")

    def test_each_reason_for_no_devices_is_told_apart(self):
        def expect(status, words):
            self.assertEqual((self.listing()["status"], self.listing()["devices"]), (status, []))
            self.assertIn(words, self.rdm1cap("devices").stderr)

        expect("no-device", "no RDMA device")
        self.host.sysfs("infiniband/mlx5_0/node_type", "1: CA")
        expect("no-provider", "mlx5_0 is skipped: libibverbs has no provider")
        self.host.sysfs("infiniband_verbs/uverbs9999/ibdev", "mlx5_0")
        expect("no-access", "/dev/infiniband/uverbs9999 is missing")
        self.host.devices.rmdir()
        expect("no-kernel-support", "no kernel support")
        put(self.tmp / "libibverbs.so.1", b"")
        self.host.env["LD_LIBRARY_PATH"] = str(self.tmp)
        expect("no-library", "no verbs library")

    def test_each_way_of_naming_the_interface(self):
        self.host.add("ipoib", {}, {})
        for name, index in ("ib0", "0"), ("ib0.8001", "0"), ("ib1", "1"):
            self.host.sysfs(f"infiniband/ipoib/device/net/{name}/dev_port", index)
        self.host.add("roce", {"interface": "eth2"})
        self.host.sysfs("infiniband/roce/device/net/representor0/dev_port", "0")
        self.host.sysfs("net/eth2/upper_bond0", "")
        self.host.sysfs("net/bond0/upper_bond0.7", "")
        self.host.add("rxe", {})
        self.host.sysfs("infiniband/rxe/parent", "eth0")
        self.assertEqual([port["interfaces"] for port in self.ports()],
                         [["ib0", "ib0.8001"], ["ib1"], ["eth2", "bond0", "bond0.7"], ["eth0"]])

    def test_a_listing_that_cannot_be_written_fails(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space", self.rdm1cap("devices", "--json", stdout=full, status=1).stderr)


main()
