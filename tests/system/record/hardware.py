"""A made-up host for rdm1cap: devices for the stand-in verbs library, and the sysfs that goes with them.

data/*_attr.bin are what libibverbs 44 returned for Soft-RoCE and Soft-iWARP devices on Linux 6.1, x86-64.
"""
import os
import struct
import subprocess
from pathlib import Path

from support.harness import BUILD, Case, command

DATA = Path(__file__).parent / "data"
STANDINS = BUILD / "tests/system/record"
GUID = 0x0C42A10300651F2E
# Vendor and part IDs. The first two are driven by mlx4.
CONNECTX_2, CONNECTX_3 = (0x2C9, 26428), (0x2C9, 4099)
CONNECT_IB, CONNECTX_5, BLUEFIELD_2, BROADCOM = (0x2C9, 4113), (0x2C9, 4119), (0x2C9, 41686), (0x14E4, 5968)
ETHERNET = {"link_layer": 2, "lid": 0}
DOWN = {"state": 1}
CQ_ERROR, QP_FATAL, DEVICE_FATAL, PORT_ACTIVE, PORT_ERROR = 0, 1, 8, 9, 10
# A pattern that no run's output may match.
TROUBLE = "Sanitizer|runtime error|CRITICAL|WARNING|stand-in:"


def device_attr(ports, model, firmware, guid, max_qp_wr, max_cqe):
    attr = bytearray(232)
    struct.pack_into("64s", attr, 0, firmware)
    struct.pack_into(">Q", attr, 64, guid)
    struct.pack_into("=III", attr, 96, *model, 1)
    struct.pack_into("=i16xi", attr, 112, max_qp_wr, max_cqe)
    attr[227] = ports
    return attr


def port_attr(state=4, mtu=5, lid=17, width=2, speed=32, link_layer=1):
    attr = bytearray(56)
    struct.pack_into("=III", attr, 0, state, 5, mtu)
    struct.pack_into("=H", attr, 34, lid)
    # A speed that needs over 8 bits is only in active_speed_ex; active_speed then says NDR.
    struct.pack_into("=BBxB", attr, 43, width, min(speed, 128), link_layer)
    struct.pack_into("=I", attr, 52, speed if speed > 255 else 0)
    return attr


def put(path, content):
    """Writes the file atomically, since rdm1cap may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name(".new").write_bytes(content.encode() + b"\n" if isinstance(content, str) else content)
    path.with_name(".new").rename(path)


class Host:
    def __init__(self, folder):
        self.devices, self.classes = folder / "devices", folder / "sys/class"
        self.devices.mkdir(parents=True)
        self.env = {**os.environ, "LD_LIBRARY_PATH": str(STANDINS), "STANDIN_VERBS": str(self.devices),
                    "SYSFS_PATH": str(folder / "sys"), "LC_ALL": "C"}

    def add(self, name, *ports, model=CONNECTX_5, firmware=b"16.35.2000", guid=GUID, flags=(), max_qp_wr=32768,
            max_cqe=4194303):
        """Each port is a dict of port_attr's arguments, and perhaps the "interface" in its GID table."""
        put(self.devices / name / "device", device_attr(len(ports), model, firmware, guid, max_qp_wr, max_cqe))
        os.mkfifo(self.devices / name / "events")
        for flag in [*flags, *["mlx4"] * (model[1] in (CONNECTX_2[1], CONNECTX_3[1]))]:
            put(self.devices / name / flag, b"")
        for number, port in enumerate(ports, 1):
            self.set_port(name, number, **port)
            put(self.devices / name / f"wire{number}", b"")

    def add_real(self, name):
        put(self.devices / name / "device", (DATA / f"{name}-device_attr.bin").read_bytes())
        put(self.devices / name / "port1", (DATA / f"{name}-port_attr.bin").read_bytes())

    def set_port(self, name, number, interface=None, **values):
        put(self.devices / name / f"port{number}", port_attr(**values))
        if interface:
            self.sysfs(f"infiniband/{name}/ports/{number}/gid_attrs/ndevs/0", interface)

    def refuse(self, name, call, number):
        """Makes ibv_CALL fail with this errno from now on; 0 makes it work again."""
        put(self.devices / name / f"refuse_{call}", struct.pack("=i", number))

    def send(self, name, packets, port=1, status=0):
        """Sends the packets across the port. A non-zero status makes their completions fail."""
        with open(self.devices / name / f"wire{port}", "ab") as wire:
            wire.write(b"".join(struct.pack("=II", len(each), status) + each for each in packets))
        return packets

    def event(self, name, kind):
        """Raises an asynchronous event. The device must be open."""
        fifo = os.open(self.devices / name / "events", os.O_WRONLY | os.O_NONBLOCK)
        os.write(fifo, struct.pack("=i", kind))
        os.close(fifo)

    def calls(self, name):
        return (self.devices / name / "calls").read_text().split()

    def use_minimal_library(self):
        self.env["LD_LIBRARY_PATH"] = str(STANDINS / "minimal")

    def sysfs(self, path, text):
        put(self.classes / path, text)


class HostCase(Case):
    def setUp(self):
        super().setUp()
        self.host = Host(self.tmp / "host")
        self.out = self.tmp / "out.pcapng"

    def rdm1cap(self, *arguments, status=0, before=(), **how):
        """Runs rdm1cap to its end, and checks the exit status."""
        how = {"env": self.host.env, "stdout": subprocess.PIPE, "cwd": self.tmp, **how}
        done = subprocess.run([*before, command("rdm1cap"), *map(str, arguments)], stderr=subprocess.PIPE,
                              errors="replace", timeout=120, check=False, **how)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotRegex(done.stderr, TROUBLE)
        return done
