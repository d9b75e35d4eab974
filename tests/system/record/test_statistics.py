"""Tests the statistics block written every second, and the times and counts in all statistics blocks."""
import itertools
import signal
import subprocess
import time

from hardware import ETHERNET, PORT_ERROR
from live import LiveCase, blocks_in, frames, ip, main, send, wait_for
from support.pcapng import DELIVERED, DROPPED, END, RECEIVED, START, File
from support import tshark

SECOND = 10**9


class Statistics(LiveCase):
    def wait_for_block(self, later_than, path=None, meanwhile=lambda: None):
        def has_block():
            meanwhile()
            return any(each.time > later_than for each in blocks_in(path or self.out, "statistics"))

        wait_for(has_block, "a statistics block")

    def checked(self, path=None):
        """Returns the file, after checking that each block follows and counts the packets up to its time."""
        file = File(path or self.out)
        for block in file.statistics:
            self.assertEqual([each.time for each in file.packets[block.after:] if each.time < block.time], [])
            self.assertEqual(block.count(DELIVERED), sum(each.interface == block.interface for each in file.packets[:block.after]))
            if block.all(DROPPED):
                self.assertEqual(block.count(RECEIVED), block.count(DELIVERED) + block.count(DROPPED))
        times = [each.time for each in file.statistics]
        self.assertEqual(times, sorted(times))
        return file

    def test_a_killed_recorder_has_told_how_long_the_link_was_silent(self):
        self.host.add("hca", ETHERNET)
        for name, arrive, dropped in ("near0", send, 0), ("hca", lambda sent: self.host.send("hca", sent), None):
            running = self.start("--force", interface=name)
            arrive(frames(3))
            self.wait_for_block(time.time_ns() + SECOND)
            running.end(signal.SIGKILL, status=-signal.SIGKILL)
            file = self.checked()
            last = file.statistics[-1]
            self.assertEqual((last.count(DELIVERED), last.count(DROPPED), last.all(END)), (3, dropped, []))
            self.assertLess(last.time, time.time_ns())
            for number, block in enumerate(file.statistics, 1):
                self.assertGreaterEqual(block.time - last.date(START), number * SECOND)

    def test_one_each_second(self):
        """A loaded machine can delay any block, so it is enough that two follow each other in time."""
        running = self.start()
        ip("link set near0 down")

        def has_gap_of_a_second():
            times = [each.time for each in blocks_in(self.out, "statistics")]
            return any(abs(later - earlier - SECOND) < 0.15 * SECOND for earlier, later in zip(times, times[1:]))

        wait_for(has_gap_of_a_second, "two blocks a second apart")
        running.end(signal.SIGINT)

    def test_through_a_pipe_while_packets_keep_coming(self):
        with open(self.out, "wb") as out, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=out) as cat:
            running, numbers = self.start(out="-", stdout=cat.stdin), itertools.count()
            self.wait_for_block(time.time_ns() + 2 * SECOND, meanwhile=lambda: send(frames(1, first=next(numbers))))
            running.end(signal.SIGINT)
        self.assertEqual(self.checked().frames, frames(next(numbers)))

    def test_no_block_passes_packets_that_wait_in_the_ring(self):
        """The reader takes seconds over one burst, so a block falls due while most of it is unread."""
        running = self.start("-B", 131072, out="-", stdout=subprocess.PIPE)
        sent = send(frames(24000, 1000))
        with open(self.out, "wb") as out:
            wait_for(lambda: out.write(running.process.stdout.read1(65536)) and out.tell() > 24000 * 1000, "the burst")
            running.process.send_signal(signal.SIGINT)
            out.write(running.process.stdout.read())
        running.end()
        self.assertEqual(self.checked().frames, sent)

    def overflow(self, running, seconds=0):
        """Returns the times between which packets were dropped."""
        running.freeze()
        before = time.time_ns()
        send(frames(3000, 1000))
        wait_for(lambda: time.time_ns() > before + seconds * SECOND, "the stall to have lasted")
        send(frames(100, 1000))
        after = time.time_ns()
        running.process.send_signal(signal.SIGCONT)
        return before, after

    def test_drops_add_up_and_are_counted_when_they_happened(self):
        running, totals = self.start("-B", 1024), []
        for turn in 1, 2:
            before, after = self.overflow(running)
            self.wait_for_block(after)
            blocks = blocks_in(self.out, "statistics")
            totals.append(blocks[-1].count(DROPPED))
            self.assertEqual({each.count(RECEIVED) for each in blocks if each.time > after}, {3100 * turn})
        running.end(signal.SIGINT)
        file = self.checked()
        self.assertLess(0, totals[0])
        self.assertLess(totals[0], totals[1])
        self.assertEqual(max(each.count(DROPPED) for each in file.statistics if each.time < before), totals[0])
        self.assertEqual(file.closing[0].count(DROPPED), totals[1])

    def test_no_rotated_file_claims_silence_while_packets_were_dropped(self):
        running = self.start("-B", 1024, "--rotate-seconds", 0.5)
        before, after = self.overflow(running, seconds=1.2)
        wait_for(lambda: any(each.time > after for path in self.tmp.glob("out-*") for each in blocks_in(path, "statistics")),
                 "a later block")
        running.end(signal.SIGINT)
        files = [self.checked(path) for path in sorted(self.tmp.glob("out-*"))]
        ends = [file.closing[0] for file in files]
        self.assertEqual([each.date(START) for each in ends[1:]], [each.date(END) for each in ends[:-1]])
        lossy, = [each for each in ends if each.count(DROPPED)]
        self.assertLessEqual(lossy.date(START), max(each.time for file in files for each in file.packets))
        self.assertGreater(lossy.date(END), after)
        self.assertEqual(sum(each.count(RECEIVED) for each in ends), 3100)

    def test_the_counts_start_again_with_each_interface(self):
        self.host.add("hca", {"interface": "near0"})
        running = self.start()
        send(frames(3))
        self.host.set_port("hca", 1, mtu=3)
        self.host.event("hca", PORT_ERROR)
        running.until("changed")
        send(frames(2))
        self.wait_for_block(time.time_ns())
        running.end(signal.SIGINT)
        self.assertEqual([(each.interface, each.count(DELIVERED)) for each in self.checked().statistics[-2:]], [(1, 2)] * 2)

    def test_a_count_ends_the_recording_at_its_last_packet(self):
        running = self.start("-c", 2)
        send(frames(5))
        running.end()
        file = self.checked()
        self.assertEqual([file.closing[0].time, file.closing[0].date(END)], [file.packets[-1].time] * 2)

    def test_a_silent_link_keeps_to_the_rotation_size(self):
        running = self.start("--rotate-size", 0.01)
        send(frames(1, 9000))
        wait_for((self.tmp / "out-00002.pcapng").exists, "a second file")
        running.end(signal.SIGINT)
        self.assertLessEqual((self.tmp / "out-00001.pcapng").stat().st_size, 10000)
        self.assertEqual(len(self.checked(self.tmp / "out-00001.pcapng").packets), 1)

    def test_a_full_disk_still_gets_the_closing_block(self):
        running = self.start(before=["prlimit", "--fsize=2000"])
        send(frames(3, 500))
        self.assertIn("2 packets written, 1 dropped", running.end(status=1))
        self.assertEqual([(each.count(DELIVERED), each.count(DROPPED)) for each in self.checked().closing], [(2, 1)])

    def test_other_programs_read_many_blocks(self):
        """Wireshark counts an interface's blocks in 8 bits."""
        running = self.start()
        send(frames(1))
        self.wait_for_block(time.time_ns())
        send(frames(1))
        running.end(signal.SIGINT)
        periodic = File(self.out).statistics[0].raw
        self.out.write_bytes(self.out.read_bytes().replace(periodic, periodic * 600))
        lines = subprocess.check_output(["tcpdump", "-qnr", "-"], input=self.out.read_bytes(), stderr=subprocess.DEVNULL)
        self.assertEqual(lines.count(b"Unknown Ethertype"), 2)
        self.assertRegex(subprocess.check_output(["capinfos", self.out], text=True), "Number of packets: +2\n")
        for passes in [], ["-2"]:
            self.assertEqual(tshark.fields(self.out, ["frame.number"], *passes, plugin=False), {"frame.number": [1, 2]})
        for tool in ["editcap", self.out, self.tmp / "copy"], ["mergecap", "-w", self.tmp / "copy", self.out]:
            subprocess.run(tool, check=True)
            self.assertEqual(len(File(self.tmp / "copy").packets), 2)


main()
