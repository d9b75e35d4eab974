"""Recording an adapter's port, against the stand-in verbs library."""
import errno
import itertools
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

from hardware import (BLUEFIELD_2, BROADCOM, CONNECT_IB, CONNECTX_2, CONNECTX_3, CONNECTX_5, CQ_ERROR, DEVICE_FATAL, DOWN,
                      ETHERNET, PORT_ERROR, QP_FATAL)
from live import LiveCase, blocks_in, capabilities, frames, main, packets_in, send, wait_for
from support.pcapng import COMMENT, DELIVERED, DROPPED, FILTER, NAME, RECEIVED, File, frame, infiniband
from support import tshark
from support.harness import command

NET_RAW = 1 << 13
PROTECTION_ERROR = 4


def udp(port, tag=b""):
    return (frame(0)[:12] + tag + bytes.fromhex("0800 4500001c 00000000 40110000 c0000201 c0000202 c000") +
            port.to_bytes(2, "big") + bytes.fromhex("0008 0000"))


class AdapterCase(LiveCase):
    """Port 1 is Ethernet and port 2 InfiniBand. The ring has 256 receives, unless a test gives -B."""

    def setUp(self):
        super().setUp()
        self.host.add("hca", ETHERNET, {}, model=CONNECTX_3, max_qp_wr=1024)

    def sniff(self, *arguments, port="hca", **how):
        return self.start("-B", 4096, "--force", *arguments, interface=port, **how)

    def send(self, packets, **how):
        return self.host.send("hca", packets, **how)

    def send_and_wait(self, packets):
        before = packets_in(self.out)
        self.send(packets)
        wait_for(lambda: packets_in(self.out) == before + len(packets), "the packets to reach the file")
        return packets


class Record(AdapterCase):
    def test_ethernet(self):
        self.host.sysfs("infiniband/hca/ports/1/hw_counters/out_of_buffer", "5")
        self.send(frames(3, first=900))
        running, before = self.sniff("-c", 50), time.time_ns()
        self.host.sysfs("infiniband/hca/ports/1/hw_counters/out_of_buffer", "7")
        self.send([infiniband(1)], port=2)
        sent = self.send(frames(30, 61) + frames(30, 16384))
        self.assertEqual(running.end(), "rdm1cap: listening on hca (Ethernet), RDMA port hca:1\n"
                                        "rdm1cap: 50 packets written, drops unknown\n")
        file = File(self.out)
        self.assertEqual(file.frames, sent[:50])
        self.assertTrue(all(before < each.time < time.time_ns() for each in file.packets))
        self.assertEqual(file.interfaces[0].text(NAME), "hca")
        self.assertRegex(file.descriptions[0], "device=hca .* port=1 .*link_layer=Ethernet")
        self.assertIn("port=2", file.sections[0].text(COMMENT))
        self.assertEqual([file.closing[0].count(code) for code in (DELIVERED, DROPPED, RECEIVED)], [50, None, None])
        self.assertIn("out_of_buffer=2", file.closing[0].text(COMMENT))
        self.assertEqual(tshark.fields(self.out, ["eth.type"], plugin=False)["eth.type"], [0x88B5] * 50)

    def test_infiniband(self):
        """Also tests an unspecified link layer, and a port that waits for a subnet manager."""
        for port in {}, {"link_layer": 0}, {"state": 2}:
            self.host.set_port("hca", 2, **port)
            running = self.sniff("-c", 2, port="hca:2")
            self.send([infiniband(8), infiniband(9)], port=2)
            self.assertIn("listening on hca:2 (InfiniBand), RDMA port hca:2", running.end())
            seen = tshark.fields(self.out, ["infiniband.bth.psn", "frame.len", "frame.time_epoch"], plugin=False)
            self.assertEqual((seen["infiniband.bth.psn"], seen["frame.len"]), ([8, 9], [30, 30]))
            self.assertAlmostEqual(float(seen["frame.time_epoch"][0]), File(self.out).packets[0].time / 1e9, delta=1e-5)

    def test_the_order_of_calls(self):
        running = self.sniff("-B", 1)
        self.send_and_wait(frames(1))
        running.end(signal.SIGINT)
        calls = self.host.calls("hca")
        calls = calls[calls.index("close_device") + 1:]
        self.assertEqual(calls[:calls.index("create_flow")],
                         "open_device query_device query_port alloc_pd reg_mr create_comp_channel create_cq create_qp "
                         "modify_qp modify_qp".split() + ["post_recv"] * 8)
        # these calls come from another thread
        calls = [each for each in calls if each not in ("get_async_event", "query_port")]
        self.assertEqual(calls[calls.index("destroy_flow"):],
                         "destroy_flow poll_cq destroy_qp destroy_cq destroy_comp_channel dereg_mr dealloc_pd "
                         "close_device".split())
        self.assertEqual({after for each, after in zip(calls, calls[1:]) if each == "req_notify_cq"}, {"poll_cq"})

    def test_a_packet_raises_an_event(self):
        running, numbers = self.sniff(), itertools.count()
        wait_for(lambda: self.send([frame(next(numbers))]) and "ack_cq_events" in self.host.calls("hca"), "an event")
        running.end(signal.SIGINT)
        self.assertEqual(File(self.out).frames, frames(next(numbers)))

    def test_receives_are_posted_again(self):
        running = self.sniff("-B", 1600)
        sent = [each for turn in range(5) for each in self.send_and_wait(frames(99, 60 + turn, first=99 * turn))]
        running.end(signal.SIGINT)
        self.assertEqual(File(self.out).frames, sent)

    def test_a_stalled_output_does_not_stall_the_ring(self):
        """Nothing reads the pipe until four rings' worth of packets have arrived."""
        running, sent = self.sniff(out="-", stdout=subprocess.PIPE), []
        while len(sent) < 1024:
            before = self.host.calls("hca").count("post_recv")
            sent += self.send(frames(32, 16000, first=len(sent)))
            wait_for(lambda: self.host.calls("hca").count("post_recv") > before, "receives to be posted again")
        running.process.send_signal(signal.SIGINT)
        self.out.write_bytes(running.process.stdout.read())
        running.end()
        self.assertEqual(File(self.out).frames, sent)

    def test_the_ring_is_as_large_as_asked_for_and_as_the_adapter_allows(self):
        for name, limits, receives in ("a", {}, 64), ("b", {"max_qp_wr": 21}, 21), ("c", {"max_cqe": 5}, 5):
            self.host.add(name, ETHERNET, **limits)
            running = self.sniff("-B", 1024, port=name)
            running.freeze()
            sent = self.host.send(name, frames(100))
            self.assertIn(f"{receives} packets written, drops unknown", running.end(signal.SIGINT, signal.SIGCONT))
            self.assertEqual(File(self.out).frames, sent[:receives])

    def test_by_default_the_ring_is_as_deep_as_the_adapter_allows(self):
        self.host.add("deep", ETHERNET, max_qp_wr=3000)
        self.assertNotIn("locked memory", self.rdm1cap("-i", "deep", "-w", self.out, "--", "true").stderr)
        self.assertEqual(self.host.calls("deep").count("post_recv"), 3000)

    def test_snap_length(self):
        for port, header in (1, 0), (2, 16):
            running = self.sniff("-s", 24, "-c", 1, port=f"hca:{port}")
            sent = self.send([infiniband(1) + bytes(470)], port=port)
            running.end()
            self.assertEqual([(each.data[header:], each.length) for each in File(self.out).packets],
                             [(sent[0][:24], 500 + header)])
            self.assertEqual(tshark.fields(self.out, ["frame.len", "frame.cap_len"], plugin=False),
                             {"frame.len": [500], "frame.cap_len": [24]})

    def test_a_filter_sees_past_the_snap_length_and_comes_before_the_count(self):
        running = self.sniff("-s", 20, "-c", 2, "udp port 4791 or (vlan 5 and udp port 4791)")
        sent = self.send([udp(9), udp(4791), frame(1), udp(4791, b"\x81\0\0\6"), udp(4791, b"\x81\0\0\5"), udp(4791)])
        running.end()
        self.assertEqual(File(self.out).frames, [sent[1][:20], sent[4][:20]])
        self.assertIn(b"udp port 4791", File(self.out).interfaces[0].all(FILTER)[0])

    def test_a_filter_on_infiniband_counts_from_the_lrh(self):
        running = self.sniff("link[2:2] == 5 and (link[19] == 7 or greater 100)", port="hca:2")
        sent = self.send([infiniband(6), infiniband(7), infiniband(8) + bytes(100)], port=2)
        running.end(signal.SIGINT)
        self.assertEqual([each[16:] for each in File(self.out).frames], sent[1:])

    def test_rotation_by_size(self):
        running = self.sniff("--rotate-size", 0.05)
        sent = self.send(frames(200, 1000))
        self.assertIn("200 packets written to 5 files, drops unknown", running.end(signal.SIGINT))
        files = [File(path) for path in sorted(self.tmp.glob("out-*"))]
        self.assertEqual([each for file in files for each in file.frames], sent)
        for file in files:
            self.assertIn("device=hca", file.descriptions[0])
            self.assertEqual([file.closing[0].count(code) for code in (DELIVERED, DROPPED)], [len(file.packets), None])

    def test_rotation_by_time_while_the_filter_takes_nothing(self):
        running = self.sniff("--rotate-seconds", 0.1, "udp")
        wait_for(lambda: self.send(frames(5)) and (self.tmp / "out-00003.pcapng").exists(), "a third file")
        self.assertIn("0 packets written", running.end(signal.SIGINT))

    def test_a_command_is_recorded_and_has_nothing_of_the_capture(self):
        self.send([frame(1)], port=2)
        done = self.rdm1cap("-i", "hca", "-w", self.out, "--", "sh", "-c", "ls /proc/$$/fd; cat wire2 >>wire1; exit 7",
                            cwd=self.host.devices / "hca", status=7)
        self.assertEqual((done.stdout.split(), File(self.out).frames), (["0", "1", "2"], [frame(1)]))

    def test_the_right_to_capture_is_given_up(self):
        running = self.sniff("--", "sh", "-c", "cat /proc/self/status - >&2", stdin=subprocess.PIPE).until("nonvoluntary")
        threads = [path.read_text() for path in Path(f"/proc/{running.process.pid}/task").glob("*/status")]
        self.assertGreater(len(threads), 1)
        for status in running.talk, *threads:
            self.assertEqual(capabilities(status) & NET_RAW, 0)
        self.send(frames(3))
        running.process.stdin.close()
        self.assertIn("3 packets written", running.end())

    def test_a_port_that_goes_down_and_comes_up(self):
        """Packets that were already waiting at the event keep the port's earlier values."""
        running = self.sniff()
        for change, said in (DOWN, "active -> down"), ({"mtu": 3}, "down -> active"):
            running.freeze()
            self.send(frames(2))
            self.host.set_port("hca", 1, **ETHERNET, **change)
            self.host.event("hca", PORT_ERROR)
            running.process.send_signal(signal.SIGCONT)
            running.until(said)
        self.send(frames(2))
        running.end(signal.SIGINT)
        self.assertEqual([each.interface for each in File(self.out).packets], [0, 0, 1, 1, 2, 2])
        self.assertIn("state=active mtu=1024", File(self.out).descriptions[2])

    def test_a_device_with_the_name_of_an_interface(self):
        self.host.add("near0", ETHERNET)
        for name, expected in ("near0", frame(1)), ("near0:1", frame(2)):
            running = self.sniff(port=name)
            send([frame(1)])
            self.host.send("near0", [frame(2)])
            running.end(signal.SIGINT)
            self.assertEqual(File(self.out).frames, [expected])

    def test_the_live_count_claims_no_drops(self):
        ours, theirs = pty.openpty()
        with subprocess.Popen([command("rdm1cap"), "-i", "hca", "-w", self.out, "--duration", "60"], stderr=theirs,
                              env=self.host.env) as process:
            os.close(theirs)
            shown = b""
            while shown.count(b"\r0 packets") < 2:
                shown += os.read(ours, 4096)
            process.terminate()
        os.close(ours)
        self.assertNotIn(b"dropped", shown)


class Drivers(AdapterCase):
    def count(self, name, received, sent):
        for counter, value in ("rcv", received), ("xmit", sent):
            self.host.sysfs(f"infiniband/{name}/ports/1/counters/port_{counter}_packets", str(value))

    def test_each_gets_the_queue_pair_that_it_can_mirror_to(self):
        resold = 0x123456, CONNECTX_3[1]
        cases = [(model, {}) for model in (CONNECTX_2, CONNECTX_3, resold, CONNECT_IB, CONNECTX_5, BLUEFIELD_2)]
        for number, (model, port) in enumerate(cases + [(CONNECTX_5, ETHERNET), (BROADCOM, ETHERNET)]):
            with self.subTest(model=model, port=port):
                self.host.add(f"renamed{number}", port, model=model, flags=["raw_infiniband"])
                running = self.sniff(port=f"renamed{number}")
                self.host.send(f"renamed{number}", [infiniband(8)])
                running.end(signal.SIGINT)
                self.assertEqual([each[-30:] for each in File(self.out).frames], [infiniband(8)])

    def test_mlx5_that_mirrors_nothing_of_infiniband(self):
        """rdm1cap warns while there is time to act, and fails even if the recording was too short for a warning."""
        said = ("the adapter has mirrored no packet, while the port's packet counters rose by 3; "
                "record with ibdump (device mlx5_0, port 1)")
        self.host.add("mlx5_0", {})
        for waits, received, sent in (True, 103, 200), (False, 100, 203):
            self.count("mlx5_0", 100, 200)
            running = self.sniff(port="mlx5_0")
            self.host.send("mlx5_0", [infiniband(8)] * 3)
            self.count("mlx5_0", received, sent)
            if waits:
                running.until(f"rdm1cap: {said}")
            self.assertIn(f"the capture on mlx5_0 ended: {said}", running.end(signal.SIGINT, status=1))
            self.assertEqual(File(self.out).frames, [])

    def test_an_idle_port_or_a_strict_filter_is_no_failure(self):
        for packets in 0, 3:
            self.count("hca", 100, 0)
            running = self.sniff("udp")
            self.send(frames(packets))
            self.count("hca", 100 + packets, 0)
            wait_for(lambda: len(blocks_in(self.out, "statistics")) > 2, "the counters to have been read twice")
            self.assertNotIn("mirrored", running.end(signal.SIGINT))


class Faults(AdapterCase):
    def test_a_signal_right_after_the_ready_line_and_100_packets(self):
        for number, frozen in itertools.product([signal.SIGINT, signal.SIGTERM, signal.SIGHUP], [False, True]):
            running = self.sniff(before=["env", "--default-signal"])
            if frozen:
                running.freeze()
            sent = self.send(frames(100))
            self.assertIn("100 packets written", running.end(number, signal.SIGCONT))
            self.assertEqual(File(self.out).frames, sent)

    def test_sigkill(self):
        running = self.sniff()
        sent = self.send_and_wait(frames(100))
        running.end(signal.SIGKILL, status=-signal.SIGKILL)
        self.assertEqual(File(self.out).frames, sent)

    def test_disk_full(self):
        disk = self.tmp / "disk"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", disk], check=True)
        self.addCleanup(subprocess.run, ["umount", disk], check=True)
        running = self.sniff(out=disk / "out")
        sent = self.send(frames(200, 1000))
        self.assertIn("No space left on device", running.end(status=1))
        file = File(disk / "out")
        self.assertEqual(file.frames, sent[:max(len(file.packets), 50)])
        self.assertEqual([file.closing[0].count(code) for code in (DELIVERED, DROPPED)], [len(file.packets), None])

    def test_the_reader_closes_the_pipe(self):
        running = self.sniff(out="-", stdout=subprocess.PIPE)
        running.process.stdout.close()
        self.assertRegex(running.end(), r"listening on [^\n]*\n$")

    def test_a_reader_that_stalls_cannot_hold_off_a_stop(self):
        running = self.sniff(out="-", stdout=subprocess.PIPE)
        self.send(frames(200, 16000))
        self.assertIn("nothing is reading it", running.end(signal.SIGTERM, status=1))

    def ends_after(self, fault, message):
        """Checks that the fault ends the recording with packets waiting, also if a stop signal comes first."""
        for signals in [], [signal.SIGTERM]:
            running = self.sniff()
            running.freeze()
            sent = self.send(frames(100))
            fault()
            self.assertRegex(running.end(*signals, signal.SIGCONT, status=1), f"the capture on hca ended: {message}")
            self.assertEqual(File(self.out).frames, sent)
            self.assertEqual(File(self.out).closing[0].count(DELIVERED), 100)

    def test_a_packet_that_is_too_long(self):
        self.ends_after(lambda: self.send([frame(0, 16385), frame(1)]), "a packet of over 16384 bytes")

    def test_a_failed_completion(self):
        self.ends_after(lambda: self.send([b""], status=PROTECTION_ERROR), r"a receive failed.*status 4, vendor error 0x32")

    def test_each_fatal_event(self):
        for kind, words in (DEVICE_FATAL, "was reset or removed"), (QP_FATAL, "queue pair"), (CQ_ERROR, "completion queue"):
            self.ends_after(lambda: self.host.event("hca", kind), f"the adapter .*{words}")

    def test_each_call_that_can_fail_while_recording(self):
        for call in "poll_cq", "post_recv", "req_notify_cq", "get_cq_event", "get_async_event":
            running = self.sniff()
            sent = self.send_and_wait(frames(3))
            self.host.refuse("hca", call, errno.EIO)
            self.send(frames(1))
            self.assertIn("reset or removed" if "async" in call else f"ended: ibv_{call}", running.end(status=1))
            self.assertEqual(File(self.out).frames[:3], sent)
            self.host.refuse("hca", call, 0)


main()
