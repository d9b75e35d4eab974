"""Every capture has mode 0600 and belongs to the user who ran the command; other kinds of output are left alone."""
import contextlib
import os
import shutil
import signal
import socket
import stat
import subprocess

from hardware import DATA
from live import NOBODY, LiveCase, Running, main, wait_for
from support.pcapng import NAME, File, frame, interface, packet, section
from support.harness import command

USER, GROUP = 4321, 8765
SUDO = {"SUDO_UID": str(USER), "SUDO_GID": str(GROUP)}
ROOTS, USERS = (0o600, 0, 0), (0o600, USER, GROUP)
ANNOTATE = ["annotate", "--from", DATA / "devices-1.json"]


def access(path):
    status = path.lstat()
    return stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid


class Ownership(LiveCase):
    def setUp(self):
        super().setUp()
        for name in SUDO:
            self.host.env.pop(name, None)
        self.folder = self.tmp / "folder"
        self.folder.mkdir()
        self.out = self.folder / "out.pcapng"
        (self.tmp / "in").write_bytes(section() + interface((NAME, b"ib0")) + packet(frame(1)))

    def record(self, out, *options, **how):
        return self.rdm1cap("-i", "near0", "-B", 1024, "-w", out, *options, "--", "true", **how).stderr

    def annotate(self, out, *options, **how):
        return self.rdm1cap(*ANNOTATE, *options, "in", out, **how).stderr

    def serve(self, out, *options, **how):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        argv = [command("rdm1link"), "serve", "--listen", f"127.0.0.1:{port}", "-w", out, *options]
        Running(self, argv, **{"env": self.host.env, **how}).until("listening").end(signal.SIGTERM)

    def earlier(self, path, mode=0o666, user=0):
        path.write_text("earlier")
        path.chmod(mode)
        os.chown(path, user, 0)
        return path

    def test_a_new_file_under_any_umask(self):
        for write in self.record, self.annotate, self.serve:
            for umask in 0, 0o022, 0o777:
                for sudo, expected in ({}, ROOTS), (SUDO, USERS):
                    with self.subTest(write=write.__name__, umask=umask, sudo=sudo):
                        write(self.out, umask=umask, env={**self.host.env, **sudo})
                        self.assertEqual((access(self.out), list(self.folder.iterdir())), (expected, [self.out]))
                        self.out.unlink()

    def test_whoever_holds_a_replaced_file_sees_nothing_new(self):
        self.host.env.update(SUDO)
        for write in self.record, self.annotate, self.serve:
            with self.subTest(write.__name__), open(self.earlier(self.out)) as held:
                write(self.out, "--force")
                self.assertEqual((access(self.out), len(File(self.out).sections), held.read()), (USERS, 1, "earlier"))
                self.assertEqual(list(self.folder.iterdir()), [self.out])

    def test_files_rotated_after_the_right_to_capture_was_given_up(self):
        self.host.env.update(SUDO)
        for before in [], ["setpriv", "--bounding-set=-setpcap"]:
            running = self.start("--rotate-seconds", 0.05, before=before, umask=0)
            wait_for((self.folder / "out-00003.pcapng").exists, "a third file")
            running.end(signal.SIGINT)
            for path in self.folder.iterdir():
                self.assertEqual(access(path), USERS)
                path.unlink()

    def test_annotates_unfinished_file(self):
        """The input takes long to copy, so that the file is normally caught under its temporary name."""
        self.host.env.update(SUDO)
        (self.tmp / "in").write_bytes(section() + interface((NAME, b"ib0")) + packet(frame(1)) * 10**6)
        running = Running(self, [command("rdm1cap"), *ANNOTATE, self.tmp / "in", self.out], env=self.host.env, umask=0)
        seen = []

        def look():
            with contextlib.suppress(FileNotFoundError):
                seen.extend(access(path) for path in self.folder.iterdir() if path.stat().st_size)
            return seen

        wait_for(look, "the first bytes")
        running.end()
        self.assertEqual(seen[0], USERS)

    def test_only_roots_sudo_variables_are_believed_and_only_numbers(self):
        for value in "", "0", "-1", "4294967295", str(2**32 + USER), "12x", "nobody":
            self.annotate(self.out, "--force", env={**self.host.env, **SUDO, "SUDO_UID": value})
            self.assertEqual(access(self.out), ROOTS, value)
        self.folder.chmod(0o777)
        copies = [shutil.copy(each, self.tmp) for each in (command("rdm1cap"), DATA / "devices-1.json")]
        subprocess.run([*NOBODY, "--inh-caps=+chown", "--ambient-caps=+chown", copies[0], "annotate", "--force", "--from",
                        copies[1], "in", self.out], env={**self.host.env, **SUDO}, cwd=self.tmp, capture_output=True, check=True)
        self.assertEqual(access(self.out), (0o600, 65534, 65534))

    def test_a_file_that_cannot_be_given_to_the_user_is_refused(self):
        how = {"env": {**self.host.env, **SUDO}, "before": ["setpriv", "--bounding-set=-chown"], "status": 1}
        for write in self.record, self.annotate:
            self.assertIn(f"cannot make {self.out} private to its user: Operation not permitted", write(self.out, **how))
            self.assertEqual(list(self.folder.iterdir()), [])
            write(self.earlier(self.out), "--force", **how)
            self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["earlier"])
            self.out.unlink()

    def test_a_symbolic_link_stays_and_its_target_is_written(self):
        target = self.tmp / "target"
        self.out.symlink_to("../target")
        for write in self.record, self.annotate:
            for owner, sudo, expected in (None, {}, ROOTS), (0, {}, ROOTS), (USER, SUDO, USERS):
                if owner is not None:
                    self.earlier(target, user=owner)
                self.assertIn("exists; --force", write(self.out, status=1))
                write(self.out, "--force", env={**self.host.env, **sudo})
                self.assertEqual((os.readlink(self.out), access(target), len(File(target).sections)), ("../target", expected, 1))
                target.unlink()

    def test_under_sudo_a_link_does_not_hand_over_anothers_file(self):
        self.host.env.update(SUDO)
        target = self.tmp / "target"
        self.out.symlink_to(target)
        for write in self.record, self.annotate:
            self.assertIn("is a symbolic link", write(self.out, "--force", status=1))
            self.assertFalse(target.exists())
            self.earlier(target, 0o644)
            self.assertIn("is a symbolic link", write(self.out, "--force", status=1))
            self.assertEqual((target.read_text(), access(target)), ("earlier", (0o644, 0, 0)))
            target.unlink()

    def test_fifos_and_devices_keep_their_mode_and_owner(self):
        self.host.env.update(SUDO)
        fifo, null = self.folder / "fifo", self.folder / "null"
        os.mkfifo(fifo)
        os.mknod(null, stat.S_IFCHR, os.stat("/dev/null").st_rdev)
        reader = os.open(fifo, os.O_RDWR | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        for write in self.record, self.annotate:
            for path in fifo, null:
                path.chmod(0o666)
                write(path, "--force")
                self.assertEqual((access(path), path.is_file()), ((0o666, 0, 0), False))
            self.assertEqual(os.read(reader, 65536)[:4], b"\n\r\r\n")

    def test_a_file_behind_standard_output_is_the_callers(self):
        self.host.env.update(SUDO)
        for write in self.record, self.annotate:
            for name in "-", "/dev/fd/1":
                with open(self.earlier(self.out, 0o640), "w+b") as out:
                    write(name, "--force", stdout=out)
                    self.assertEqual((access(self.out), os.pread(out.fileno(), 4, 0)), ((0o640, 0, 0), b"\n\r\r\n"))


main()
