"""rdm1check --follow behind real recorders, on a connection whose server is slow to answer."""
import shutil
import signal
import socket
import subprocess

from live import LiveCase, Running, main
from support import wire
from support.follower import Follower

STALL = "--stall", "1"


class Follow(LiveCase):
    def connect(self):
        """Makes one successful exchange."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.client = socket.create_connection(listener.getsockname())
            self.server = listener.accept()[0]
        self.addCleanup(self.client.close)
        self.addCleanup(self.server.close)
        self.call(1)
        self.server.sendall(wire.reply(1))
        self.client.recv(1000)

    def call(self, xid):
        self.client.sendall(wire.call(xid))
        self.server.recv(1000)

    def assertFollowsAHang(self, follower, recorder):
        self.connect()
        self.call(2)
        follower.expect("found", "hung_call", xid=2)
        self.server.sendall(wire.reply(2))
        follower.expect("ended", "stalled_call", xid=2)
        recorder.end(signal.SIGINT)

    def test_rdm1cap_through_a_pipe(self):
        recorder = self.start(interface="lo", out="-", stdout=subprocess.PIPE)
        follower = Follower(self, *STALL, "-", stdin=recorder.process.stdout)
        self.assertFollowsAHang(follower, recorder)
        self.assertEqual(follower.report(1)["counts"], {"stalled_call": 1})

    def test_rdm1cap_through_rotated_files(self):
        recorder = self.start("--rotate-seconds", "0.3", interface="lo")
        follower = Follower(self, *STALL, self.out, stdin=subprocess.DEVNULL)
        self.assertFollowsAHang(follower, recorder)
        file = follower.interrupt(1)
        self.assertEqual((file["counts"], file["coverage"]["limits"]), ({"stalled_call": 1}, []))

    def suspect_with_tcpdump(self):
        if not shutil.which("tcpdump"):
            self.skipTest("needs tcpdump")
        follower = Follower(self, *STALL, "-")
        recorder = Running(self, ["tcpdump", "-Z", "root", "-i", "lo", "-U", "--immediate-mode", "-w", "-"],
                           stdout=follower.process.stdin).until("listening on")
        # Wait until rdm1check has read the file's header, so that every packet arrives after that.
        follower.write(b"")
        self.connect()
        follower.write(b"")
        self.call(2)
        follower.expect("suspected", "hung_call", xid=2, fails=False)
        return follower, recorder

    def test_a_hang_behind_tcpdump_is_suspected_and_does_not_pass(self):
        follower, recorder = self.suspect_with_tcpdump()
        recorder.end(signal.SIGINT)
        self.assertIn("hung_call is suspected", follower.report(2)["error"])

    def test_the_reply_proves_it(self):
        follower, recorder = self.suspect_with_tcpdump()
        self.server.sendall(wire.reply(2))
        follower.expect("found", "stalled_call", xid=2)
        recorder.end(signal.SIGINT)
        self.assertEqual(follower.report(1)["counts"], {"stalled_call": 1})


main()
