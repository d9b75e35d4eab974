"""Boots one guest that runs rdm1link against its kernel's NFS server, over Soft-RoCE and Soft-iWARP."""
import os
import shutil
import socket
import subprocess
import sys
import unittest
from pathlib import Path

import guests
from guests import QEMU, WORK, output
from support.harness import SKIPPED, SOURCE, command

OUT = WORK / "conform"
TIMEOUT = 3000
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")


def build_siw(release):
    """Debian's kernel lacks Soft-iWARP, so the module is built from its source package. It is kept for reuse."""
    module, scratch = WORK / f"siw-{release}.ko", WORK / "siw"
    if module.exists():
        return module
    series, common = ".".join(release.split(".")[:2]), release.removesuffix("amd64") + "common"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    output("apt-get", "-qq", "download", f"linux-source-{series}", f"linux-headers-{release}",
           f"linux-headers-{common}", f"linux-kbuild-{series}", cwd=scratch)
    for package in scratch.glob("*.deb"):
        output("dpkg", "-x", package, scratch)
    sources, driver = scratch / "usr/src", f"linux-source-{series}/drivers/infiniband/sw/siw"
    output("tar", "-xf", sources / f"linux-source-{series}.tar.xz", driver, cwd=scratch)
    output("make", "-s", f"-j{os.cpu_count()}", "-C", sources / f"linux-headers-{common}",
           f"O={sources / f'linux-headers-{release}'}", f"M={scratch / driver}", "CONFIG_RDMA_SIW=m", "modules")
    (scratch / driver / "siw.ko").rename(module)
    shutil.rmtree(scratch)
    return module


def build_image(tree, release):
    libraries = [LIBRARIES / "librdmacm.so.1", next((LIBRARIES / "libibverbs").glob("libsiw-*.so"))]
    return guests.build_image(
        tree, release, modules=["veth", "libcrc32c"],
        programs=[(command("rdm1link"), "/opt/rdm1link"), *((library, None) for library in libraries)],
        files=[(build_siw(release), "/siw.ko"), ("/etc/libibverbs.d/siw.driver", None),
               (SOURCE / "capture/link/expect/linux-6.1.txt", "/linux-6.1.txt")])


def run():
    """Boots the guest, and waits until it has written the results to OUT."""
    tree, release = guests.unpack()
    image = build_image(tree, release)
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    (OUT / "release").write_text(release)
    # Nothing is at the far end of this guest's cable.
    cable, far_end = socket.socketpair()
    with cable, far_end, guests.boot("conform", 1, cable, tree / f"boot/vmlinuz-{release}", image, OUT) as guest:
        try:
            guest.wait(TIMEOUT)
        except subprocess.TimeoutExpired:
            pass
        finally:
            guest.kill()
    log = (OUT / "conform.log").read_text(errors="replace")[-3000:]
    assert (OUT / "finished").exists(), f"the guest did not finish:\n{log}"


def require():
    """Skips a test without qemu, and fails it unless the guest has run to the end."""
    if not shutil.which(QEMU):
        raise unittest.SkipTest("needs the packages that tests/lab/run installs")
    assert (OUT / "finished").exists(), "the guest has not run; use tests/lab/run"


if __name__ == "__main__":
    if not shutil.which(QEMU):
        print("skipped: needs the packages that tests/lab/run installs")
        sys.exit(SKIPPED)
    run()
