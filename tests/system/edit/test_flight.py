"""What --on-trouble holds of a file's packets. tests/system/record/test_on_trouble.py records with it."""
import struct
import subprocess

from support import failures, harness, rdma
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp
from support.pcapng import File
from system.edit import cases
from system.edit.busy import (NATIVE, TRANSPORTS, TROUBLES, Busy, absent, cause, hang_and_later_loss, hung_call, limits,
                              lose_a_reply, more_calls_than_the_loss_can_answer, report, troubled, unmatched_reply)
from system.edit.edits import EditCase

MEMORY = 64 << 10


class Flight(EditCase):
    def fly(self, memory=MEMORY, after_ms=5000):
        """Returns the name of the cause that the recorder saw, or ""."""
        done = subprocess.run([harness.BUILD / "tests/flight_file", self.original, self.out, str(memory), str(after_ms)],
                              capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual((done.returncode, done.stderr), (1 if done.stdout else 0, ""))
        return done.stdout.strip()

    def assertKeepsTheCause(self, name):
        self.assertEqual(self.fly(), name)
        whole, held = report(self.original), report(self.out)
        self.assertEqual(cause(held), cause(whole))
        self.assertIn("left_out", limits(held))
        self.assertLessEqual(set(held["counts"]), set(whole["counts"]))
        self.assertLess(self.out.stat().st_size, MEMORY)
        return whole, held

    def test_the_cause_survives_all_that_was_let_go_before_and_after_it(self):
        for transport in TRANSPORTS:
            for trouble in TROUBLES:
                with self.subTest(transport=transport, trouble=trouble.__name__):
                    troubled(transport, trouble).save(self.original)
                    whole, held = self.assertKeepsTheCause(trouble.__name__)
                    self.assertEqual(absent(self.out), [])
                    self.assertNotIn("late_start", limits(held))
                    if trouble is hung_call:
                        self.assertEqual(held["diagnosis"]["next"], whole["diagnosis"]["next"])

    def test_a_hang_on_a_mount_that_was_made_before_the_recording(self):
        for transport in TRANSPORTS:
            with self.subTest(transport):
                troubled(transport, hung_call, connect=False).save(self.original)
                self.assertKeepsTheCause("hung_call")

    def test_a_link_that_fails_while_another_floods_the_memory(self):
        for name in "retries_exhausted", "rdma_refused", "receiver_not_ready", "connection_rejected", "connection_unanswered":
            with self.subTest(name):
                failing, capture = Capture(), Capture()
                failures.FAILURES[name](failing)
                other = Busy("roce2", capture, hosts=("192.0.2.9", "192.0.2.8"))
                for seconds, packet in failing.packets:
                    other.work(10 if seconds - capture.now > 0.5 else 0)
                    capture.now = max(capture.now, seconds)
                    capture.add(packet)
                other.work(100, 4).save(self.original)
                self.assertKeepsTheCause(name)

    def test_a_finding_that_waits_for_a_later_packet_keeps_its_own(self):
        for rounds in range(6, 30, 4):
            with self.subTest(rounds=rounds):
                busy = Busy("roce2").work(20)
                other = Busy("roce2", busy.capture, hosts=("192.0.2.9", "192.0.2.8"))
                busy.link.write(SERVER, 0xDEAD, 0, bytes(5000))
                other.work(rounds)
                busy.work(40).save(self.original)
                self.assertKeepsTheCause("rdma_out_of_bounds")

    def test_every_syn_of_an_unanswered_connection_is_held(self):
        other = Busy("roce2")
        for _ in range(5):
            other.capture.add_ip("192.0.2.9", "192.0.2.8", 6, struct.pack(">HHIIBBHI", 700, 20049, 1, 0, 0x50, 2, 65535, 0))
            other.work(40, 4)
        other.save(self.original)
        self.assertKeepsTheCause("connection_unanswered")

    def test_a_hole_cannot_hide_the_reply_to_a_call_that_is_proven_to_hang(self):
        busy = Busy("roce2").work(2)
        call = busy.call()
        lose_a_reply(busy)
        busy.work(10, 12).save(self.out)
        self.assertEqual(report(self.out)["verdict"], "pass")
        subprocess.run(["editcap", "-a", f"{call}:excerpt/1 proven=hung_call xid=00000bad", self.out, self.original], check=True)
        self.assertEqual(report(self.original)["cause"]["name"], "hung_call")

    def test_scrub_keeps_the_cause(self):
        for transport in TRANSPORTS:
            with self.subTest(transport):
                troubled(transport, hung_call).save(self.original)
                self.fly()
                held = self.out.rename(self.tmp / "held")
                self.scrub(held)
                self.assertEqual(cause(report(self.out))[:3], cause(report(held))[:3])
                self.assertEqual(report(self.out)["counts"], {"hung_call": 1})

    def test_a_healthy_link_stays_healthy_wherever_the_memory_ends(self):
        for transport in (*TRANSPORTS, "udp"):
            Busy(transport).work(200, 30).save(self.original)
            for memory in range(30000, 50000, 3001):
                with self.subTest(transport=transport, memory=memory):
                    self.assertEqual(self.fly(memory), "")
                    self.assertEqual((report(self.out)["verdict"], absent(self.out)), ("pass", []))

    def test_a_call_whose_reply_the_capture_lost_does_not_hang(self):
        busy = Busy("roce2").work(20)
        busy.call()
        lost = busy.reply()
        busy.work(100, 15).capture.lose(lost)
        busy.save(self.original)
        self.assertEqual(self.fly(), "")
        self.assertEqual((report(self.out)["verdict"], absent(self.out)), ("pass", []))

    def test_a_stall_survives_the_loss_that_may_hide_its_reply(self):
        for transport in TRANSPORTS:
            for trouble in hang_and_later_loss, more_calls_than_the_loss_can_answer:
                for later_rounds in 3, 80:
                    with self.subTest(transport=transport, trouble=trouble.__name__, later_rounds=later_rounds):
                        busy = Busy(transport).work(80, 5)
                        trouble(busy)
                        busy.work(later_rounds, 3).save(self.original)
                        whole, held = self.assertKeepsTheCause("stalled_call")
                        self.assertEqual(absent(self.out), [])
                        self.assertEqual(*(each["cause"]["text"].partition(" s")[2] for each in (whole, held)))

    def test_an_old_loss_does_not_let_the_omissions_explain_the_cause(self):
        for transport in NATIVE:
            with self.subTest(transport):
                busy = Busy(transport).work(20, 1)
                lose_a_reply(busy)
                unmatched_reply(busy.work(80, 1))
                busy.work(80, 3).save(self.original)
                self.assertKeepsTheCause("unmatched_reply")
                self.scrub(self.out.rename(self.tmp / "held"))
                self.assertEqual(report(self.out)["cause"]["name"], "unmatched_reply")

    def test_of_other_traffic_only_pause_frames_and_icmp_errors_are_held(self):
        busy = Busy("tcp").work(2)
        own = len(busy.capture.packets)
        Tcp(busy.capture, ports=(40000, 80)).send(CLIENT, b"GET / HTTP/1.0\r\n\r\n")
        Udp(busy.capture, ports=(40000, 53)).send(SERVER, bytes(40))
        for kind in 8, 3:
            busy.capture.add_ip(*rdma.HOSTS, 1, bytes([kind]) + bytes(35))
        frames = [bytes(12) + b"\x08\x00" + packet for _, packet in busy.capture.packets]
        pause = bytes.fromhex("0180c2000001 020000000001 8808 0001 ffff").ljust(60, b"\0")
        cases.save(self.original, cases.ETHERNET, [*frames, pause])
        self.fly()
        self.assertEqual(File(self.out).frames[own:], [frames[-1], pause])

    def test_no_file_data_is_held_and_all_else_is_if_it_fits(self):
        for case in (*cases.HEALTHY[:6], *cases.FRAGMENTED[1:8:2]):
            with self.subTest(str(case)):
                secrets = case.save(self.original)
                self.fly(16 << 20)
                self.assertEqual({each for each in self.leaks(secrets) if each.startswith("file data")}, set())
                self.assertEqual(report(self.out)["messages"], report(self.original)["messages"])


if __name__ == "__main__":
    harness.main()
