"""Builds a boot image from Debian's packages, and runs the two guests.

usage: guests.py [PART...]    records only those parts, and keeps the others' recordings
"""
import re
import shutil
import socket
import subprocess
import sys
import time
import unittest
from pathlib import Path

from support.harness import BUILD, SKIPPED, command

HERE = Path(__file__).parent
WORK = BUILD / "lab"
OUT = WORK / "out"
QEMU = "qemu-system-x86_64"
TIMEOUT = 1200
# guest/client has a function record_PART for each, and test_PART.py checks what that records.
PARTS = ["nfs", "failures", "bottlenecks", "recorder"]

NFS_PACKAGES = ["nfs-kernel-server", "nfs-common", "rpcbind"]
NFS_TOOLS = ["mount.nfs", "rpcbind", "exportfs", "rpc.mountd", "rpc.nfsd"]
HOST_TOOLS = ["busybox", "ip", "tc", "rdma", "ibv_devinfo"]
MODULES = ["virtio_pci", "virtio_net", "9p", "9pnet_virtio", "crc32_generic", "rdma_rxe", "rdma_ucm", "rpcrdma", "nfsd",
           "nfsv3", "nfsv4", "crc32c_generic", "loop", "ext4", "sch_ingress", "cls_u32", "act_gact", "sch_netem"]
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def output(*argv, **how):
    return subprocess.check_output([shutil.which(argv[0], path=SYSTEM_PATH), *argv[1:]], text=True, **how)


def unpack():
    """Returns a tree with the current kernel and the NFS tools, and the kernel's release. It is kept for reuse."""
    release = re.search(r"Depends: linux-image-(\S+)", output("apt-cache", "depends", "linux-image-amd64"))[1]
    tree, partial = WORK / release, WORK / "partial"
    if not tree.exists():
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        output("apt-get", "-qq", "download", f"linux-image-{release}", *NFS_PACKAGES, cwd=partial)
        for package in partial.glob("*.deb"):
            output("dpkg", "-x", package, partial)
            package.unlink()
        if not (partial / "lib").exists():
            (partial / "lib").symlink_to("usr/lib")
        output("depmod", "-b", partial, release)
        partial.rename(tree)
    return tree, release


def build_image(tree, release, programs=(), files=(), modules=()):
    """Returns an initramfs. `programs` and `files` are (source, path in the guest); a program's libraries go with it."""
    root = WORK / "root"
    shutil.rmtree(root, ignore_errors=True)

    def add(source, path=None):
        target = root / str(path or source).lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)

    def add_program(source, path=None):
        add(source, path)
        needs = subprocess.run(["ldd", source], capture_output=True, text=True, check=False).stdout
        assert "not found" not in needs, f"{source} needs a library that is not installed:\n{needs}"
        for library in re.findall(r"(/\S+) \(0x", needs):
            add(library)

    for name in NFS_TOOLS:
        add_program(shutil.which(name, path=f"{tree}/sbin:{tree}/usr/sbin"), f"/opt/{name}")
    for name in HOST_TOOLS:
        add_program(shutil.which(name, path=SYSTEM_PATH), f"/opt/{name}")
    add_program(command("rdm1cap"), "/opt/rdm1cap")
    add_program(next(Path("/usr/lib/x86_64-linux-gnu/libibverbs").glob("librxe-*.so")))
    for path in "/etc/libibverbs.d/rxe.driver", "/etc/netconfig", "/etc/protocols", "/etc/services", "/etc/rpc":
        add(path)
    for program in programs:
        add_program(*program)
    for file in files:
        add(*file)
    for script in (HERE / "guest").iterdir():
        add(script, script.name)

    needed = output("modprobe", "-d", tree, "-S", release, "--show-depends", "-a", *MODULES, *modules)
    for order, module in enumerate(dict.fromkeys(re.findall(r"^insmod (.*\.ko\S*)", needed, re.M))):
        add(module, f"/modules/{order:03}-{Path(module).name}")

    image = WORK / "initramfs"
    output("cpio", "--quiet", "-o", "-H", "newc", "-R", "0:0", "-O", image, cwd=root,
           input="\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*"))))
    return image


def boot(role, number, cable, kernel, image, out=OUT):
    """Starts a guest. Its only network is the socket `cable`, and the only host folder that it sees is `out`."""
    return subprocess.Popen(
        [QEMU, "-accel", "tcg", "-m", "768", "-nodefaults", "-display", "none", "-no-reboot",
         "-kernel", kernel, "-initrd", image, "-append", f"console=ttyS0 quiet panic=-1 role={role} number={number}",
         "-serial", f"file:{role}.log", "-virtfs", "local,path=.,mount_tag=out,security_model=none",
         "-netdev", f"socket,id=cable,fd={cable.fileno()}",
         "-device", f"virtio-net-pci,netdev=cable,romfile=,mac=52:54:00:00:02:0{number}"],
        cwd=out, stdin=subprocess.DEVNULL, pass_fds=[cable.fileno()])


def run(parts):
    """Boots both guests, and waits until the client has written the recordings of `parts` to OUT."""
    tree, release = unpack()
    image = build_image(tree, release)
    if parts == PARTS:
        shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(exist_ok=True)
    for leftover in "finished", "request":
        (OUT / leftover).unlink(missing_ok=True)
    (OUT / "parts").write_text(" ".join(parts) + "\n")
    ends, guests, deadline = socket.socketpair(), [], time.monotonic() + TIMEOUT
    try:
        for number, role in enumerate(["server", "client"], 1):
            guests.append(boot(role, number, ends[number - 1], tree / f"boot/vmlinuz-{release}", image))
        while all(guest.poll() is None for guest in guests) and time.monotonic() < deadline:
            time.sleep(0.5)
    finally:
        for guest, end in zip(guests, ends):
            guest.kill()
            guest.wait()
            end.close()
    logs = "".join(f"\n== {log.name}\n{log.read_text(errors='replace')[-3000:]}" for log in OUT.glob("*.log"))
    assert (OUT / "finished").exists(), f"the client did not finish:{logs}"


def require():
    """Skips a test without qemu, and fails it unless the guests have run to the end."""
    if not shutil.which(QEMU):
        raise unittest.SkipTest("needs the packages that tests/lab/run installs")
    assert (OUT / "finished").exists(), "the guests have not run; use tests/lab/run"


if __name__ == "__main__":
    if not shutil.which(QEMU):
        print("skipped: needs the packages that tests/lab/run installs")
        sys.exit(SKIPPED)
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"guests.py: no part {min(unknown)}; there are {', '.join(PARTS)}")
    run(sys.argv[1:] or PARTS)
