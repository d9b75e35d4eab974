"""Who has the right to capture, and for how long."""
import re
import shutil
import subprocess
from pathlib import Path

from live import NOBODY, LiveCase, Running, capabilities, frames, main, send
from support.pcapng import File
from support.harness import command

NET_ADMIN, NET_RAW = 1 << 12, 1 << 13
FILES_AND_SIGNALS = 0b101111  # CHOWN, DAC_OVERRIDE, DAC_READ_SEARCH, FOWNER and KILL


class Privilege(LiveCase):
    def setUp(self):
        super().setUp()
        # A file system of its own, which allows file capabilities.
        subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=777", "tmpfs", self.tmp], check=True)
        self.addCleanup(subprocess.run, ["umount", self.tmp], check=True)
        self.copy = shutil.copy(command("rdm1cap"), self.tmp)
        Path(self.copy).chmod(0o755)

    def held(self, *before, options=()):
        """Returns the capabilities of rdm1cap once it listens, and those of its COMMAND."""
        argv = [*before, self.copy, "-i", "near0", "-w", self.out, *options, "--", "sh", "-c", "cat /proc/self/status - >&2"]
        running = Running(self, argv, env=self.host.env, stdin=subprocess.PIPE, cwd="/").until("nonvoluntary")
        own = capabilities(Path(f"/proc/{running.process.pid}/status").read_text())
        sent = send(frames(3))
        running.process.stdin.close()
        running.until("3 packets written")
        if not options:
            self.assertEqual(File(self.out).frames, sent)
        return own, capabilities(running.talk)

    def test_no_permission_gives_a_remedy_that_works(self):
        done = subprocess.run([*NOBODY, self.copy, "-i", "near0", "-w", self.out], capture_output=True, text=True,
                              cwd="/", check=False)
        self.assertEqual((done.returncode, self.out.exists()), (1, False))
        subprocess.run(re.search("sudo (setcap .*)", done.stderr)[1], shell=True, check=True)
        self.assertEqual(self.held(*NOBODY), (0, 0))

    def test_root_without_the_capability_is_not_told_to_become_root(self):
        done = subprocess.run(["setpriv", "--bounding-set=-net_raw", self.copy, "-i", "near0", "-w", self.out],
                              capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("root lacks CAP_NET_RAW", done.stderr)

    def test_ambient_capabilities_do_not_reach_the_command(self):
        self.assertEqual(self.held(*NOBODY, "--inh-caps=+net_raw,+net_admin", "--ambient-caps=+net_raw,+net_admin"), (0, 0))

    def test_root_loses_only_the_right_to_capture(self):
        for before in [], ["setpriv", "--bounding-set=-setpcap"]:
            self.assertEqual([each & (NET_RAW | NET_ADMIN) for each in self.held(*before)], [NET_ADMIN] * 2)
            self.out.unlink()

    def test_root_analyses_packets_with_only_the_rights_to_files_and_signals(self):
        for option in "--on-trouble", "--headers-only":
            own, commands = self.held(options=["--force", option])
            self.assertEqual((own & ~FILES_AND_SIGNALS, commands & (NET_RAW | NET_ADMIN)), (0, NET_ADMIN))

    def test_roots_command_can_run_a_program_that_has_a_file_capability(self):
        like_ping = shutil.copy("/bin/true", self.tmp)
        subprocess.run(["setcap", "cap_net_raw=ep", like_ping], check=True)
        self.rdm1cap("-i", "near0", "-w", self.out, "--", like_ping)

    def test_the_command_inherits_no_descriptor_of_the_capture(self):
        listing = self.rdm1cap("-i", "near0", "-w", self.out, "--", "sh", "-c", "ls /proc/$$/fd; :").stdout
        self.assertEqual(listing.split(), ["0", "1", "2"])


main()
