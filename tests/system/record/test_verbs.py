"""The protocol "verbs" in tshark."""
import subprocess

from hardware import DATA, GUID, HostCase
from support.pcapng import DESCRIPTION, NAME, File, frame, interface, packet, section
from support import tshark, wire
from support.harness import SAMPLES, main
from support.packets import CLIENT, SERVER, Capture, Tcp


def described(*descriptions):
    """Returns a capture with one packet on each described interface."""
    return section() + b"".join(interface((DESCRIPTION, text.encode())) + packet(frame(number), on=number)
                                for number, text in enumerate(descriptions))


class Verbs(HostCase):
    def column(self, path, name, *options):
        return [row[name] for row in tshark.packets(path, [name], *options)]

    def saved(self, content, name="in"):
        (self.tmp / name).write_bytes(content)
        return self.tmp / name

    def annotated(self, path, port):
        out = self.tmp / f"{path.name}-{port}"
        self.rdm1cap("annotate", "--from", DATA / "devices-1.json", "--device", f"mlx5_0:{port}", path, out)
        return out

    def test_a_version_1_recording(self):
        """In this recording the port's MTU changes from 4096 to 1024 after the first packet."""
        same = {"device": "mlx5_0", "firmware": "16.35.2000", "node_guid": GUID, "vendor_id": 0x2C9, "part_id": 4119,
                "hw_rev": 1, "transport": 0, "port": 1, "port.state": 4, "port.lid": 17, "port.lanes": 4,
                "port.speed": "EDR", "port.rate": 100000, "port.link_layer": 1, "port.netdev": "near0"}
        expected = {"verbs.port.mtu": [4096, 1024], **{f"verbs.{name}": [value] * 2 for name, value in same.items()}}
        self.assertEqual(tshark.fields(DATA / "recording-1.pcapng", list(expected)), expected)
        self.assertIn("RDMA Verbs, Device: mlx5_0, Port: 1 (active), MTU: 4096, 100 Gb/s",
                      tshark.read(DATA / "recording-1.pcapng", "-V"))

    def test_filters_in_one_pass_and_two(self):
        path = self.saved((DATA / "recording-1.pcapng").read_bytes())
        for passes in [], ["-2"]:
            for expression, frames in ("verbs", "1 2"), ("verbs.port.mtu == 1024", "2"), ('verbs.port.speed == "FDR"', ""):
                self.assertEqual(tshark.read(path, *passes, "-Y", expression, "-Tfields", "-eframe.number").split(),
                                 frames.split())

    def test_beside_rdm1_and_on_a_real_device(self):
        capture = Capture()
        connection = Tcp(capture)
        messages = [connection.send(CLIENT, wire.call(1)), connection.send(SERVER, wire.reply(1))]
        path = self.annotated(capture.save(self.tmp / "rdm1"), 1)
        self.assertEqual(tshark.fields(path, ["frame.number"], "-Y", "rdm1 && verbs.port.mtu == 4096"),
                         {"frame.number": messages})
        self.assertEqual(set(tshark.fields(SAMPLES / "roce-nfs.pcapng", ["verbs.device"])["verbs.device"]), {"rxe0"})

    def test_each_protocol_is_disabled_by_itself(self):
        for disabled, left in ("rdm1", "verbs"), ("verbs", "rfc8166"):
            shown = {name for name in ("verbs", "rfc8166")
                     if tshark.read(SAMPLES / "roce-nfs.pcapng", "--disable-protocol", disabled, "-Y", name)}
            self.assertEqual(shown, {left})

    def test_only_an_interfaces_own_values(self):
        path = self.saved(described("verbs/1 lid=1", "Uplink", "Uplink | verbs/1 later=key lid=3", "verbs/2 lid=4",
                                    "verbs/1 mtu=4096"))
        self.assertEqual(self.column(path, "verbs.port.lid"), [[1], [], [3], [], []])
        self.assertEqual(self.column(path, "frame.number", "-Y", "verbs.other_version"), [[4]])
        self.assertEqual(self.column(path, "frame.number", "-Y", "!verbs"), [[2]])

    def test_files_joined_with_cat(self):
        path = self.saved(described("verbs/1 lid=1") + described("verbs/1 lid=2") + described("Uplink"))
        knows_sections = [int(part) for part in tshark.run("-v").split()[2].split(".")[:2]] >= [4, 4]
        self.assertEqual(self.column(path, "verbs.port.lid"), [[1], [2] if knows_sections else [], []])
        self.assertEqual("mergecap" in tshark.read(path, "-q", "-z", "expert"), not knows_sections)

    def test_unknown_codes_and_odd_text(self):
        path = self.saved(described("verbs/1 device=%1B%FF firmware=a%20%22%0A%C3%A9%FF state_code=9 mtu_code=6 "
                                    "width_code=3 speed_code=512"))
        expected = {"verbs.firmware": ['a "\né\ufffd'], "verbs.port.state": [9], "verbs.port.mtu": [],
                    "verbs.port.mtu_code": [6], "verbs.port.lanes": [], "verbs.port.width_code": [3],
                    "verbs.port.speed": [512], "verbs.port.speed_code": [512], "verbs.port.rate": []}
        self.assertEqual(tshark.fields(path, list(expected)), expected)
        self.assertNotIn("\x1b", tshark.read(path, "-V"))

    def test_it_survives_wiresharks_tools(self):
        recording = DATA / "recording-1.pcapng"
        subprocess.run(["editcap", "-r", recording, self.out, "2"], check=True)
        self.assertEqual(self.column(self.out, "verbs.port.mtu"), [[1024]])
        filtered = self.saved(tshark.read(recording, "-Y", "frame.number == 2", "-w", "-", text=False))
        self.assertEqual(self.column(filtered, "verbs.port.mtu"), [[1024]])
        subprocess.run(["mergecap", "-a", "-w", self.out, self.saved(described("verbs/1 mtu=256")), recording], check=True)
        self.assertEqual(self.column(self.out, "verbs.port.mtu"), [[256], [4096], [1024]])

    def test_mergecap_keeps_like_interfaces_apart(self):
        capture = Capture()
        capture.add(frame(1))
        for plain in (capture.save(self.tmp / "classic", link="bare", snaplen=65535),
                      self.saved(section() + interface((NAME, b"ib0")) + packet(frame(1)))):
            first, second = self.annotated(plain, 1), self.annotated(plain, 2)
            for files, ports in ([first, plain], [[1], []]), ([plain, first], [[], [1]]), ([first, second], [[1], [2]]):
                subprocess.run(["mergecap", "-a", "-w", self.out, *files], check=True)
                self.assertEqual(len(File(self.out).interfaces), 2)
                self.assertEqual(self.column(self.out, "verbs.port"), ports)

    def test_other_captures_look_the_same_with_the_plugin(self):
        path = self.saved(described("Uplink"))
        self.assertEqual(tshark.read(path, "-V"), tshark.read(path, "-V", plugin=False))


main()
