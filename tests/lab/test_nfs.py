"""rdm1cap and rdm1check against the Linux kernel's NFS over Soft-RoCE."""
import json
import re
import unittest

import guests
from guests import OUT
from support import checker, tshark
from support.harness import main
from support.pcapng import COMMENT, DROPPED, File

VERSIONS = ["3", "4.2"]


def setUpModule():
    guests.require()


def check(name):
    """Returns the report on a recording that must pass."""
    status, report = checker.report(OUT / f"{name}.pcapng")
    assert status == 0, f"rdm1check exited {status}: {report['error'] or report['diagnosis']}"
    return report


class Lab(unittest.TestCase):
    def test_devices_agrees_with_ibv_devinfo(self):
        theirs = dict(re.findall(r"^\s*(\w+):\s+(.*)$", (OUT / "ibv_devinfo.txt").read_text(), re.M))
        (device,) = json.loads((OUT / "devices.json").read_text())["devices"]
        (port,) = device["ports"]
        ours = {
            "hca_id": device["name"], "fw_ver": device["firmware"], "node_guid": device["node_guid"],
            "vendor_id": hex(device["vendor_id"]), "vendor_part_id": str(device["part_id"]),
            "hw_ver": hex(device["hw_rev"]), "transport": f"{device['transport']} ({device['transport_code']})",
            "port": str(port["number"]), "state": f"PORT_{port['state'].upper()} ({port['state_code']})",
            "active_mtu": f"{port['mtu']} ({port['mtu_code']})", "port_lid": str(port["lid"]),
            "active_width": f"{port['lanes']}X ({port['width_code']})", "link_layer": port["link_layer"],
            "active_speed": f"{port['rate_gbps'] / port['lanes']:.1f} Gbps ({port['speed_code']})",
        }
        self.assertEqual(ours, {key: theirs[key] for key in ours})

    def test_the_port_is_found_from_the_interface(self):
        for version in VERSIONS:
            path = OUT / f"v{version}.pcapng"
            self.assertEqual(tshark.fields(path, ["verbs.device"])["verbs.device"], ["rxe0"] * len(File(path).packets))

    def test_netlink_alone_names_the_interface(self):
        """A Soft-iWARP device names its interface only through RDMA netlink."""
        (device,) = json.loads((OUT / "devices-by-netlink.json").read_text())["devices"]
        self.assertEqual(device["ports"][0]["interfaces"], ["eth0"])

    def test_drops_and_error_counters_are_recorded(self):
        file = File(OUT / "v3.pcapng")
        (last,) = file.closing
        self.assertEqual({each.count(DROPPED) for each in file.statistics}, {0})
        self.assertRegex(last.text(COMMENT), r"^verbs-counters/1 device=rxe0 port=1 .* rcvd_seq_err=\d+")

    def test_an_mtu_change_is_recorded(self):
        """The packets show the MTU too: an RDMA Write Middle packet (opcode 7) carries exactly one."""
        rows = tshark.packets(OUT / "mtu.pcapng", ["verbs.port.mtu", "udp.length"], "-Y", "infiniband.bth.opcode == 7")
        headers = 8 + 12 + 4  # UDP, the base transport header and the CRC
        seen = [(row["verbs.port.mtu"][0], row["udp.length"][0] - headers) for row in rows]
        self.assertEqual(list(dict.fromkeys(seen)), [(1024, 1024), (4096, 4096)])

    def test_a_device_can_be_removed_during_a_recording(self):
        self.assertRegex(File(OUT / "removed.pcapng").descriptions[-1], "port=1 netdev=eth0$")

    def test_rdm1check_passes_and_counts_the_calls_that_the_kernel_counts(self):
        for version in VERSIONS:
            with self.subTest(version):
                # After the port, bind count, connect count, connect time and idle time come sends and receives.
                sends, receives = map(int, re.search(r"xprt:\s+rdma(?: \d+){5} (\d+) (\d+)",
                                                     (OUT / f"v{version}.mountstats").read_text()).groups())
                directions = [each for connection in check(f"v{version}")["connections"] for each in connection["directions"]]
                calls = sum(each["calls"] for each in directions if not each["backchannel"])
                callbacks = sum(each["calls"] for each in directions if each["backchannel"])
                print(f"\nNFSv{version}: rdm1check counts {calls} calls and {callbacks} callbacks; "
                      f"the kernel, {sends} sends and {receives} replies")
                self.assertGreater(calls, 100)
                self.assertEqual((calls, calls + callbacks), (receives, sends))

    def test_rdm1check_passes_whole_sessions(self):
        for name, connections in ("mtu", 2), ("sample", 1):
            self.assertEqual(len(check(name)["connections"]), connections)


main()
