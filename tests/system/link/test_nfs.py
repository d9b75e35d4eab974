"""libnfs reads a file from NFS-Ganesha through two bridges.

Ganesha needs root. It runs in network and mount namespaces of the test's own, where it cannot reach this host's
rpcbind or D-Bus.
"""
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import peers
from support import harness, tshark

ISOLATE = ["unshare", "--net", "--mount"]
ISOLATED = "RDM1_TEST_ISOLATED" in os.environ
PORT = 2049
READ = 25
CONFIG = """
NFS_CORE_PARAM {{ Protocols = 4; NFS_Port = {port}; Bind_addr = 127.0.0.1; Enable_UDP = false;
                  Enable_NLM = false; Enable_RQUOTA = false; Allow_Set_Io_Flusher_Fail = true; }}
NFSV4 {{ Graceless = true; Only_Numeric_Owners = true; RecoveryRoot = "{folder}/recovery"; }}
NFS_KRB5 {{ Active_krb5 = false; }}
EXPORT {{ Export_Id = 1; Path = "{export}"; Pseudo = /m; Access_Type = RO; Squash = None; SecType = sys;
          Protocols = 4; Transports = TCP; FSAL {{ Name = VFS; }} }}
"""


def skip_reason():
    missing = [name for name in ("ganesha.nfsd", "nfs-cat", "unshare", "ip") if not shutil.which(name)]
    if missing:
        return f"not installed: {', '.join(missing)}"
    if subprocess.run([*ISOLATE, "true"], capture_output=True, check=False).returncode:
        return "NFS-Ganesha needs root, with the right to make namespaces"
    return None


@unittest.skipUnless(ISOLATED, skip_reason() or "run this file as a program")
class Nfs(peers.Case):
    def start_ganesha(self, data):
        export = Path(tempfile.mkdtemp(prefix="rdm1-test-", dir="/var/tmp"))
        export.chmod(0o755)
        self.addCleanup(shutil.rmtree, export)
        # Ganesha resolves its address with AI_ADDRCONFIG, for which 127.0.0.1 alone does not count.
        for command in (["ip", "link", "set", "lo", "up"], ["ip", "address", "add", "127.0.0.2/8", "dev", "lo"],
                        ["mount", "-n", "-t", "tmpfs", "tmpfs", "/run"]):
            subprocess.run(command, check=True)
        # A container's overlay file system has no file handles. A tmpfs has them, but only older Ganesha releases
        # export one.
        if subprocess.check_output(["stat", "-f", "-c", "%T", export], text=True).strip() not in ("ext2/ext3", "xfs", "btrfs"):
            subprocess.run(["mount", "-n", "-t", "tmpfs", "tmpfs", export], check=True)
            self.addCleanup(subprocess.run, ["umount", "-n", "-l", export], check=True)
        (export / "file").write_bytes(data)
        (self.tmp / "conf").write_text(CONFIG.format(port=PORT, folder=self.tmp, export=export))
        ganesha = subprocess.Popen(["ganesha.nfsd", "-F", "-f", self.tmp / "conf", "-L", self.tmp / "log",
                                    "-p", self.tmp / "pid"])
        self.addCleanup(ganesha.wait)
        self.addCleanup(ganesha.kill)

        def ready():
            if ganesha.poll() is not None:
                self.fail((self.tmp / "log").read_text())
            with socket.socket() as sock:
                return sock.connect_ex((peers.LOOPBACK, PORT)) == 0

        self.eventually(ready)

    def test_a_file_crosses_two_bridges_and_both_recordings_are_healthy(self):
        data = random.Random(1).randbytes(5_000_001)
        self.start_ganesha(data)
        for encoding in peers.ENCODINGS:
            files = [self.tmp / f"{encoding}-{side}.pcapng" for side in ("back", "front")]
            back = self.listening("bridge", "--connect", PORT, "--rdm1", "listen", "-w", files[0])
            front = self.listening("bridge", "--connect", back.port, "--rdm1", "connect", "--encoding", encoding,
                                   "-w", files[1])
            read = subprocess.run(["nfs-cat", f"nfs://127.0.0.1/m/file?version=4&nfsport={front.port}"],
                                  stdout=subprocess.PIPE, timeout=peers.WAIT_LIMIT, check=True).stdout
            self.assertTrue(read == data, f"{len(read)} bytes received, and they differ")
            self.assertEqual((front.stop(), back.stop()), (0, 0))
            for file in files:
                status, report = peers.check(file, "--fail-on", "warning")
                self.assertEqual(status, 0, report["findings"])
                shown = tshark.fields(file, ["nfs.read.data_length", "rdm1.encoding"],
                                      "-Y", f"nfs.opcode == {READ} && rpc.msgtyp == 1")
                self.assertEqual(sum(shown["nfs.read.data_length"]), len(data))
                self.assertEqual(set(shown["rdm1.encoding"]), {encoding})


if __name__ == "__main__":
    if not ISOLATED and not skip_reason():
        os.execvpe("unshare", [*ISOLATE, sys.executable, *sys.argv], {**os.environ, "RDM1_TEST_ISOLATED": "1"})
    harness.main()
