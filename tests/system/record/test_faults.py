"""Tests how a recording handles failures."""
import os
import re
import signal
import subprocess

from live import LiveCase, frames, ip, main, packets_in, send, wait_for
from support.pcapng import DELIVERED, DROPPED, File
from support import tshark


class Faults(LiveCase):
    def test_a_signal_right_after_the_ready_line_and_100_packets(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            for options in [], ["ether", "proto", "0x88b5"]:
                running = self.start("--force", *options, before=["env", "--default-signal"])
                sent = send(frames(100))
                self.assertIn("100 packets written, 0 dropped", running.end(number, number))
                self.assertEqual(File(self.out).frames, sent)

    def test_a_signal_with_a_full_ring(self):
        running = self.start()
        running.freeze()
        sent = send(frames(3000, 1000))
        running.end(signal.SIGTERM, signal.SIGCONT)
        self.assertEqual(File(self.out).frames, sent)

    def ends_whole(self, running, path, message):
        sent = send(frames(200, 1000))
        talk = running.end(status=1)
        file = File(path)
        self.assertIn(message, talk)
        self.assertGreater(len(file.packets), 50)
        self.assertEqual(file.frames, sent[:len(file.packets)])
        self.assertIn(f"{len(file.packets)} packets written", talk)
        self.assertEqual(file.closing[0].count(DELIVERED), len(file.packets))
        self.assertGreater(file.closing[0].count(DROPPED), 0)

    def test_disk_full(self):
        disk = self.tmp / "disk"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", disk], check=True)
        self.addCleanup(subprocess.run, ["umount", disk], check=True)
        self.ends_whole(self.start(out=disk / "out"), disk / "out", "No space left on device")
        talk = self.rdm1cap("-i", "near0", "-w", disk / "more", status=1).stderr
        self.assertIn("No space left on device", talk)
        self.assertNotIn("listening on", talk)

    def test_a_file_size_limit(self):
        self.ends_whole(self.start(before=["prlimit", "--fsize=70001"]), self.out, "File too large")

    def test_a_failed_capture_fails_a_command_that_passed(self):
        running = self.start("--", "cat", before=["prlimit", "--fsize=5000"], stdin=subprocess.PIPE)
        send(frames(9, 1000))
        running.until("File too large").process.stdin.close()
        running.end(status=1)

    def test_sigkill(self):
        running = self.start()
        sent = send(frames(100))
        wait_for(lambda: packets_in(self.out) == 100, "the packets to reach the file unasked")
        running.end(signal.SIGKILL, status=-signal.SIGKILL)
        self.assertEqual(File(self.out).frames, sent)

    def test_a_burst_that_bypasses_the_page_cache(self):
        """The files stay valid, even if one is rotated or exceeds its size limit during a direct write."""
        for options, before, status in ([], [], 0), (["--rotate-size", 3.16], [], 0), ([], ["prlimit", "--fsize=4000001"], 1):
            running = self.start("-B", 16384, *options, before=before)
            running.freeze()
            sent = send(frames(1000, 8001))
            running.end(signal.SIGINT, signal.SIGCONT, status=status)
            paths = sorted(self.tmp.glob("out*"))
            saved = [each for path in paths for each in File(path).frames]
            self.assertEqual(saved, sent[:max(len(saved), 490)] if status else sent)
            self.assertEqual(sum(File(path).closing[0].count(DELIVERED) for path in paths), len(saved))
            self.assertTrue(File(paths[0]).others, "no padding block")
            self.assertEqual(len(tshark.fields(paths[0], ["frame.len"], plugin=False)["frame.len"]),
                             len(File(paths[0]).packets))
            subprocess.run(["tcpdump", "-qnr", "-"], input=paths[0].read_bytes(), capture_output=True, check=True)
            for path in paths:
                self.assertLessEqual(path.stat().st_size, 3160000 if options else 9000000)
                path.unlink()

    def test_interface_deleted(self):
        running = self.start()
        running.freeze()
        sent = send(frames(100))
        ip("link delete near0")
        self.assertIn("disappeared", running.end(signal.SIGCONT, status=1))
        self.assertEqual(File(self.out).frames, sent)
        self.assertEqual(File(self.out).closing[0].count(DROPPED), 0)

    def test_a_bad_filter_leaves_the_output_alone(self):
        self.out.write_text("earlier")
        self.assertIn("bad filter 'udp prot 7'",
                      self.rdm1cap("-i", "near0", "-w", self.out, "--force", "udp", "prot", "7", status=2).stderr)
        self.assertEqual(self.out.read_text(), "earlier")

    def test_the_reader_closes_the_pipe(self):
        for traffic in 0, 1000:
            running = self.start(out="-", stdout=subprocess.PIPE)
            send(frames(traffic, 1000))
            running.process.stdout.close()
            self.assertRegex(running.end(), r"listening on [^\n]*\n$")

    def test_a_reader_that_stalls_cannot_hold_off_a_stop(self):
        running = self.start(out="-", stdout=subprocess.PIPE)
        send(frames(1000, 1000))
        self.assertIn("nothing is reading it", running.end(signal.SIGTERM, status=1))

    def test_a_slow_reader_gets_everything(self):
        for flags in 0, os.O_NONBLOCK:
            ours, theirs = os.pipe2(flags | os.O_CLOEXEC)
            running = self.start(out="-", stdout=theirs)
            os.close(theirs)
            os.set_blocking(ours, True)
            sent = send(frames(1000, 1000))
            running.process.terminate()
            with open(ours, "rb") as pipe:
                self.out.write_bytes(pipe.read())
            running.end()
            self.assertEqual(File(self.out).frames, sent)

    def test_drops_are_counted_in_every_file(self):
        running = self.start("-B", 1024, "--rotate-size", 0.3)
        running.freeze()
        send(frames(5000, 1000))
        written, dropped = map(int, re.search(r"(\d+) packets written.* (\d+) dropped",
                                              running.end(signal.SIGINT, signal.SIGCONT)).groups())
        files = [File(path) for path in self.tmp.glob("out-*")]
        self.assertGreater(min(len(files) - 1, dropped), 0)
        self.assertEqual(written + dropped, 5000)
        self.assertEqual(sum(len(file.packets) for file in files), written)
        self.assertEqual(sum(file.closing[0].count(DROPPED) for file in files), dropped)


main()
