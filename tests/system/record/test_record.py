"""Recording: the options, the command, rotation and the port."""
import os
import pty
import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

from hardware import PORT_ERROR, put
from live import LiveCase, frames, ip, main, packets_in, send, wait_for
from support.pcapng import COMMENT, DELIVERED, FILTER, NAME, File, section
from support import tshark
from support.harness import command

SENDER = ["bash", "-c", "for n in {1..20}; do echo -n $((n % 10)) >/dev/udp/127.0.0.1/9; done; echo sent; exit 7"]


def send_datagrams(count, port=9):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", port))
        for _ in range(count):
            receiver.sendto(b"hello", ("127.0.0.1", port))
            receiver.recv(16)


class Record(LiveCase):
    def test_count_and_every_reader(self):
        self.host.add("mlx5_0", {"interface": "near0"})
        running, before = self.start("-c50"), time.time_ns()
        sent = send(frames(30, 61) + frames(30, 9000))
        self.assertIn("50 packets written, 0 dropped", running.end())
        file = File(self.out)
        self.assertEqual(file.frames, sent[:50])
        self.assertEqual(file.interfaces[0].text(NAME), "near0")
        self.assertTrue(all(before < each.time < time.time_ns() for each in file.packets))
        self.assertTrue(any(each.time % 1000 for each in file.packets))
        with open(self.out, "rb") as stream:
            lines = subprocess.check_output(["tcpdump", "-qnr", "-"], stdin=stream, stderr=subprocess.DEVNULL)
        self.assertEqual(lines.count(b"Unknown Ethertype"), 50)
        self.assertRegex(subprocess.check_output(["capinfos", self.out], text=True),
                         r"(?s)Number of packets: +50\n.*verbs-inventory/1 .*Description = verbs/1 device=mlx5_0")
        self.assertEqual(tshark.fields(self.out, ["frame.len"], plugin=False)["frame.len"], [61] * 30 + [9000] * 20)

    def test_snap_length(self):
        running = self.start("-s", 64, "-c", 1)
        sent = send(frames(1, 500))
        running.end()
        self.assertEqual([(each.data, each.length) for each in File(self.out).packets], [(sent[0][:64], 500)])

    def test_filter_on_loopback_and_any(self):
        for interface in "lo", "any":
            with self.subTest(interface):
                running = self.start("udp", "port", "7", "--force", interface=interface)
                send_datagrams(5)
                send_datagrams(3, port=7)
                self.assertIn("3 packets written, 0 dropped", running.end(signal.SIGINT))
                self.assertEqual(tshark.fields(self.out, ["udp.dstport"], plugin=False)["udp.dstport"], [7] * 3)
                self.assertEqual(File(self.out).interfaces[0].all(FILTER), [b"\0udp port 7"])

    def test_duration(self):
        before = time.time_ns()
        self.assertIn("0 packets written", self.start("--duration", 0.5).end())
        self.assertGreater(File(self.out).closing[0].time - before, 0.5e9)

    def test_a_command_is_recorded_and_its_status_returned(self):
        with open(self.out, "wb") as out:
            self.assertIn("sent", self.rdm1cap("-i", "lo", "-w", "-", "udp", "--", *SENDER, stdout=out, status=7).stderr)
        self.assertEqual(b"".join(each[42:] for each in File(self.out).frames), b"1234567890" * 2)

    def test_a_command_that_cannot_run_or_is_killed(self):
        for argv, status in (["./absent"], 127), (["/dev/null"], 126), (["sh", "-c", "kill -9 $$"], 137):
            self.rdm1cap("-i", "near0", "-w", self.out, "--force", "--", *argv, status=status)

    def test_a_command_is_not_run_without_its_capture(self):
        self.assertIn("no such interface", self.rdm1cap("-i", "none0", "-w", self.out, "--", "touch", "ran", status=1).stderr)
        self.assertFalse((self.tmp / "ran").exists() or self.out.exists())

    def comments(self, path=None):
        """Returns each statistics block's comment, and whether that block is the last."""
        blocks = File(path or self.out).statistics
        return [(each is blocks[-1], text) for each in blocks for text in each.all(COMMENT)]

    def test_a_command_outlives_the_recording(self):
        self.host.add("hca", {"interface": "near0"})
        self.host.sysfs("infiniband/hca/ports/1/counters/symbol_error", "1")
        for reason, value in ("count", 1), ("duration", 1.5):
            running = self.start("--force", f"--{reason}", value, "--", "sh", "-c", "read line; exit $line", stdin=subprocess.PIPE)
            send(frames(1))
            running.until(f"rdm1cap: --{reason} ended the recording early: sh kept running")
            self.assertEqual(self.comments(), [(True, f"recording/1 ended_early={reason}".encode()),
                                               (True, b"verbs-counters/1 device=hca port=1 symbol_error=0")])
            running.process.stdin.write(b"4\n")
            running.process.stdin.flush()
            running.end(status=4)

    def test_only_the_last_rotated_file_ended_early(self):
        running = self.start("--rotate-size", 0.01, "-c", 2, "--", "cat", stdin=subprocess.PIPE)
        send(frames(2, 8000))
        running.until("early").process.stdin.close()
        running.end()
        self.assertEqual([self.comments(path) for path in sorted(self.tmp.glob("out-*"))],
                         [[], [(True, b"recording/1 ended_early=count")]])

    def test_a_command_that_ends_before_its_packets_are_read(self):
        """The recording ended early only if --count excluded some of the packets."""
        for count, expected in (4, [(True, b"recording/1 ended_early=count")]), (5, []), (6, []):
            running = self.start("--force", "-c", count, "--duration", 600, "--", "sh", "-c", "echo $$ runs >&2; exec cat",
                                 stdin=subprocess.PIPE).until(" runs")
            status = Path("/proc", re.search(r"(\d+) runs", running.talk)[1], "status")
            running.freeze()
            send(frames(5))
            running.process.stdin.close()
            wait_for(lambda: "zombie" in status.read_text(), "the command to end")
            self.assertEqual("early" in running.end(signal.SIGCONT), bool(expected))
            self.assertEqual((self.comments(), File(self.out).frames), (expected, frames(min(count, 5))))

    def test_without_a_command_no_end_is_early(self):
        for limit in ["-c", 1], ["--duration", 0.1]:
            running = self.start("--force", *limit)
            send(frames(3))
            self.assertNotIn("early", running.end())
            self.assertEqual(self.comments(), [])

    def test_a_stop_signal_reaches_the_command(self):
        running = self.start("--", "sh", "-c", "echo started >&2; exec sleep 100").until("started")
        sent = send(frames(5))
        running.end(signal.SIGTERM, status=128 + signal.SIGTERM)
        self.assertEqual(File(self.out).frames, sent)

    def test_existing_files_need_force(self):
        for path, options in (self.out, []), (self.tmp / "out-00003.pcapng", ["--rotate-seconds", 60]):
            path.write_text("earlier")
            self.assertIn(f"{path} exists; --force", self.rdm1cap("-i", "near0", "-w", self.out, *options, status=1).stderr)
            self.assertEqual(path.read_text(), "earlier")
        self.rdm1cap("-i", "near0", "-w", self.out, "--force", "--", "true")
        self.assertEqual(File(self.out).descriptions, ["no RDMA port"])

    def rotated(self, count, *options):
        """Records one packet in each file, and returns rdm1cap's messages."""
        running = self.start("--rotate-size", 0.01, "-c", count, *options)
        send(frames(count, 8000))
        return running.end()

    def test_force_removes_the_earlier_runs_files(self):
        for options in [], ["--keep", 2]:
            self.rotated(12, "--force", *options)
            self.assertEqual(File(self.tmp / "out-00012.pcapng").sections[0].all(COMMENT)[1], b"rotation/1 number=12")
            (self.tmp / "out-123456.pcapng").write_bytes(section((COMMENT, b"rotation/1 number=123456")))
            self.assertNotIn("not removed", self.rotated(2, "--force"))
            self.assertEqual({path.name: File(path).frames for path in self.tmp.glob("out*")},
                             {f"out-0000{n + 1}.pcapng": [each] for n, each in enumerate(frames(2, 8000))})

    def test_force_removes_nothing_else(self):
        self.rotated(1)
        others = ["out.pcapng", "out-7.pcapng", "out-000007.pcapng", "out-00000.pcapng", "out-00007.pcap", "put-00007.pcapng",
                  "out-00007.pcapng.gz", "out-+0007.pcapng", "out-a-00007.pcapng", "out-20049.pcapng", "out-20260131.pcapng"]
        for name in others:
            shutil.copy(self.tmp / "out-00001.pcapng", self.tmp / name)
        (self.tmp / "out-12345.pcapng").write_text("notes")
        (self.tmp / "out-00005.pcapng").mkdir()
        (self.tmp / "out-00006.pcapng").symlink_to("out.pcapng")
        os.mkfifo(self.tmp / "out-55555.pcapng")
        before = sorted(self.tmp.iterdir())
        self.assertEqual(sorted(re.findall(r"out-(\d+).pcapng is not removed", self.rotated(1, "--force"))),
                         ["00005", "00006", "12345", "20049", "20260131", "55555"])
        self.assertEqual(sorted(self.tmp.iterdir()), before)

    def test_the_earlier_run_outlasts_a_recording_that_cannot_start(self):
        self.rotated(2)
        self.rdm1cap("-i", "near0", "-w", self.out, "--rotate-size", 1, "--force", "udp prot", status=2)
        self.assertEqual(len(list(self.tmp.glob("out-*"))), 2)

    def test_rotation_by_size_loses_nothing(self):
        self.host.add("mlx5_0", {"interface": "near0"})
        running = self.start("--rotate-size", 0.05)
        sent = send(frames(300, 1000))
        self.assertIn("300 packets written to 7 files", running.end(signal.SIGINT))
        paths = sorted(self.tmp.glob("out-*.pcapng"))
        self.assertEqual([each for path in paths for each in File(path).frames], sent)
        for path in paths:
            file = File(path)
            self.assertLessEqual(path.stat().st_size, 50000)
            self.assertIn("device=mlx5_0", file.descriptions[0])
            self.assertIn("device=mlx5_0", file.sections[0].text(COMMENT))
            self.assertEqual(file.closing[0].count(DELIVERED), len(file.packets))

    def test_rotation_by_time_keeps_the_newest(self):
        running = self.start("--rotate-seconds", 0.1, "--keep", 2)
        wait_for(lambda: any(path.name >= "out-00004" for path in self.tmp.glob("out-*")), "a fourth file")
        last = int(running.end(signal.SIGINT).split(" to ")[1].split()[0])
        self.assertEqual(sorted(path.name for path in self.tmp.glob("out*")),
                         [f"out-{number:05}.pcapng" for number in (last - 1, last)])

    def test_a_terminal_gets_a_live_count_but_no_packets(self):
        ours, theirs = pty.openpty()
        self.assertIn("terminal", self.rdm1cap("-i", "near0", "-w", "-", stdout=theirs, status=1).stderr)
        with subprocess.Popen([command("rdm1cap"), "-i", "near0", "-w", self.out, "--duration", "60"], stderr=theirs,
                              env=self.host.env) as process:
            os.close(theirs)
            for expected in b"\r0 packets, 0 dropped", b"\r3 packets, 0 dropped":
                while expected not in os.read(ours, 4096):
                    pass
                send(frames(3))
            process.terminate()
        os.close(ours)
        self.assertEqual(process.returncode, 0)


class Port(LiveCase):
    def described(self, *options):
        talk = self.rdm1cap("-i", "near0", "-w", self.out, "--force", "-B", 1024, *options, "--", "true").stderr
        return File(self.out).descriptions[0], talk

    def test_found_named_or_absent(self):
        self.host.add("mlx5_0", {"interface": "far0"}, {"lid": 2})
        self.assertEqual(self.described()[0], "no RDMA port")
        self.assertRegex(self.described("--device", "mlx5_0:2")[0], "port=2 .* lid=2 ")
        self.host.set_port("mlx5_0", 2, interface="near0")
        self.assertIn("port=2", self.described("--device", "mlx5_0")[0])
        self.assertRegex("".join(self.described()), "(?s)port=2.*bypasses the kernel.*-i mlx5_0:2 records it")
        self.host.add("a_down0", {"interface": "near0", "state": 1})
        self.assertRegex("".join(self.described()), "(?s)device=mlx5_0.*mlx5_0:2, a_down0:1 are all behind near0")
        self.assertIn("no RDMA port mlx5_9", self.rdm1cap("-i", "near0", "-w", "x", "--device", "mlx5_9", status=1).stderr)

    def test_missing_verbs_do_not_stop_a_capture(self):
        put(self.tmp / "libibverbs.so.1", b"")
        self.host.env["LD_LIBRARY_PATH"] = str(self.tmp)
        self.assertIn("no verbs library", self.described()[1])
        self.assertIn("status=no-library", File(self.out).sections[0].text(COMMENT))

    def test_changes_and_counters_are_recorded_from_their_time_on(self):
        def counters(errors, packets):
            self.host.sysfs("infiniband/hca/ports/1/counters/symbol_error", str(errors))
            self.host.sysfs("infiniband/hca/ports/1/counters/port_rcv_packets", str(packets))
            self.host.sysfs("infiniband/hca/ports/1/hw_counters/out_of_sequence", "9")

        self.host.add("hca", {"interface": "near0"})
        counters(100, 1)
        running = self.start()
        counters(103, 50)
        for change, said in ({"mtu": 3}, "mtu 4096 -> 1024"), ({"mtu": 3, "speed": 16, "state": 1}, "speed EDR -> FDR"):
            send(frames(2))
            self.host.set_port("hca", 1, **change)
            self.host.event("hca", PORT_ERROR)
            running.until(said)
        send(frames(2))
        (self.host.devices / "hca/port1").unlink()
        self.host.event("hca", PORT_ERROR)
        running.until("state down -> unknown").end(signal.SIGINT)

        file = File(self.out)
        self.assertEqual([each.interface for each in file.packets], [0, 0, 1, 1, 2, 2])
        for description, expected in zip(file.descriptions, ["active mtu=4096", "active mtu=1024", "down .*speed=FDR",
                                                             "port=1 netdev=near0$"]):
            self.assertRegex(description, expected)
        self.assertEqual([each.text(COMMENT) for each in file.closing],
                         [f"verbs-counters/1 device=hca port=1 out_of_sequence=0 symbol_error={n}" for n in (3, 0, 0, 0)])
        with open(self.out, "rb") as stream:
            subprocess.run(["tcpdump", "-nr", "-"], stdin=stream, capture_output=True, check=True)

    def test_counters_in_each_rotated_file(self):
        path = "infiniband/hca/ports/1/hw_counters/rcvd_seq_err"
        self.host.add("hca", {"interface": "near0"})
        self.host.sysfs(path, "10")
        running = self.start("--rotate-size", 0.01)
        self.host.sysfs(path, "12")
        send(frames(2, 8000))
        wait_for(lambda: packets_in(self.tmp / "out-00002.pcapng"), "the second file")
        self.host.sysfs(path, "17")
        running.end(signal.SIGINT)
        self.assertEqual([File(each).closing[0].text(COMMENT).split()[-1] for each in sorted(self.tmp.glob("out-*"))],
                         ["rcvd_seq_err=2", "rcvd_seq_err=5"])

    def test_an_interface_that_goes_down_and_up(self):
        running = self.start()
        sent = send(frames(3))
        ip("link set near0 down")
        ip("link set near0 up")
        wait_for(lambda: send(frames(1, first=3), "near0") and packets_in(self.out) > 3, "a later packet")
        running.end(signal.SIGINT)
        self.assertEqual(File(self.out).frames[:4], sent + frames(1, first=3))


main()
