"""Root folders that hold one distribution's glibc and nothing else, and the packages under test.

tests/system/portable/run provides the folders named here, and namespaces in which a test may mount and listen.
"""
import os
import shutil
import subprocess
from pathlib import Path

from support import harness

WORK = harness.SOURCE / "build-portable"
COMMANDS = ("rdm1cap", "rdm1check", "rdm1link")
TARBALL, = Path(os.environ["RDM1_PACKAGES"]).glob("*.tar.gz")
RPM, = Path(os.environ["RDM1_PACKAGES"]).glob("*.rpm")
WAIT_LIMIT = 120


def output(*argv, **how):
    return subprocess.check_output(argv, text=True, timeout=WAIT_LIMIT, **how)


def unpack(folder):
    """Installs the tarball below a prefix, as docs/install.md says."""
    folder.mkdir(parents=True, exist_ok=True)
    output("tar", "-xf", TARBALL, "-C", folder, "--strip-components=1", "--no-overwrite-dir")
    return folder


def glibc_folder(version):
    return WORK / f"glibc-{version}/x86_64-conda-linux-gnu/sysroot/lib64"


class Root:
    """A root folder. Its commands run in /work, which is `work` seen from outside."""

    def __init__(self, case, glibc):
        self.case, self.path = case, harness.public_folder()
        self.work = self.path / "work"
        for name in ("lib64", "etc", "dev", "proc", "tmp", "work"):
            (self.path / name).mkdir()
        self.add_libraries(glibc_folder(glibc), "*.so.*")
        for source, name in (("/proc", "proc"), ("/dev/null", "dev/null"), ("/dev/urandom", "dev/urandom")):
            if not (self.path / name).exists():
                (self.path / name).touch()
            output("mount", "--bind", source, self.path / name)
            case.addCleanup(output, "umount", "--lazy", self.path / name)

    def add_libraries(self, folder, *patterns):
        for pattern in patterns:
            found = [path for path in folder.glob(pattern) if path.is_file()]
            assert found, f"no {pattern} in {folder}"
            for library in found:
                shutil.copy(library, self.path / "lib64")

    def write(self, name, text):
        (self.path / name).write_text(text)

    def start(self, *argv, env=None, user=0, outside=(), **how):
        """`outside` is a command, such as strace, that runs outside the root and starts the program."""
        settings = {"PATH": "/usr/local/bin:/usr/bin", **(env or {})}
        enter = [*outside, shutil.which("unshare"), "--root", self.path, "--wd", "/work"]
        if user:
            enter += ["--setuid", user, "--setgid", user]
        process = subprocess.Popen(list(map(str, [*enter, *argv])), env=settings, text=True,
                                   **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how})
        self.case.addCleanup(process.__exit__, None, None, None)
        self.case.addCleanup(process.kill)
        return process

    def run(self, *argv, **how):
        """Returns the exit status, standard output and standard error."""
        process = self.start(*argv, **how)
        out, err = process.communicate(timeout=WAIT_LIMIT)
        return process.returncode, out, err
