"""The Debian packages. They are installed into overlays that only one process sees, and that end with it."""
import re
import shutil
import subprocess
import unittest

from support import harness
from support.checker import RDM1CHECK, Case, zero_grant

SERIES = re.search(r"Wireshark (\d+)\.(\d+)", subprocess.check_output([RDM1CHECK, "--version"], text=True))
WIRESHARK = "shark|wiretap|wsutil"
IN_OVERLAYS = """
mount -t tmpfs tmpfs layers
for folder in usr etc var/lib var/cache var/log; do
    mkdir -p layers/$folder/upper layers/$folder/work
    mount -t overlay -o lowerdir=/$folder,upperdir=layers/$folder/upper,workdir=layers/$folder/work overlay /$folder
done
printf 'force-unsafe-io\\nno-triggers\\n' >/etc/dpkg/dpkg.cfg.d/test
"""
PURGE = """
dpkg --purge rdm1 rdm1check >&2
echo left $(find layers/usr/upper -name '*rdm1*' ! -type c)
"""


def field(package, name):
    return subprocess.check_output(["dpkg-deb", "--field", package, name], text=True).strip()


def listing(package):
    return subprocess.check_output(["dpkg-deb", "--contents", package], text=True).splitlines()


def files(package):
    return {line.split()[5] for line in listing(package) if not line.startswith("d")}


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
@unittest.skipIf(harness.SANITIZED, "a sanitized build is not for packaging")
class Packages(Case):
    @classmethod
    def setUpClass(cls):
        folder = harness.public_folder()
        subprocess.run(["cpack", "--config", harness.BUILD / "CPackConfig.cmake", "-B", folder], umask=0o077, check=True)
        cls.check, cls.main = sorted(folder.glob("*.deb"), reverse=True)

    def in_overlays(self, script):
        """The lines that it prints. $1 is the package rdm1, $2 is rdm1check, and a.pcap has a zero_grant."""
        def run(text):
            return subprocess.run(["unshare", "--mount", "--net", "sh", "-ec", IN_OVERLAYS + text, "-", self.main, self.check],
                                  cwd=self.tmp, env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": self.tmp},
                                  capture_output=True, text=True, check=False)

        (self.tmp / "layers").mkdir()
        zero_grant(self.tmp / "a.pcap")
        if run("").returncode:
            self.skipTest("needs root and overlay mounts")
        done = run(script)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.splitlines()

    def test_rdm1check_asks_for_no_wireshark(self):
        self.assertEqual(field(self.check, "Package"), "rdm1check")
        self.assertIn("libjson-c", field(self.check, "Depends"))
        for name in ("Pre-Depends", "Depends", "Recommends"):
            self.assertNotRegex(field(self.check, name), WIRESHARK + "|rdm1|pcap|verbs")

    def test_rdm1_brings_its_own_rdm1check_and_pins_the_series(self):
        depends = field(self.main, "Depends")
        self.assertEqual(field(self.main, "Package"), "rdm1")
        self.assertIn(f"rdm1check (= {field(self.check, 'Version')})", depends)
        self.assertIn("libpcap", depends)
        if not SERIES:
            self.assertNotRegex(depends, WIRESHARK)
            return
        major, minor = map(int, SERIES.groups())
        for needed in (f"tshark (>= {major}.{minor}~)", f"tshark (<< {major}.{minor + 1}~)", "libwireshark"):
            self.assertIn(needed, depends)

    def test_contents_are_apart_belong_to_root_and_are_readable(self):
        lines = listing(self.main) + listing(self.check)
        self.assertEqual([line for line in lines if line[7] != "r" or " root/root " not in line], [])
        self.assertEqual(files(self.check), {f"./usr/{path}" for path in (
            "bin/rdm1check", "share/man/man1/rdm1check.1.gz", "share/bash-completion/completions/rdm1check",
            "share/doc/rdm1check/copyright")})
        self.assertEqual(files(self.main) & files(self.check), set())
        self.assertLessEqual({"./usr/bin/rdm1cap", "./usr/share/man/man1/rdm1link.1.gz", "./usr/share/doc/rdm1/copyright"},
                             files(self.main))

    def test_rdm1check_alone_works_where_there_is_no_wireshark(self):
        self.assertEqual(self.in_overlays(f"""
            dpkg-query -W -f '${{binary:Package}}\\n' | grep -E '{WIRESHARK}' | xargs -r dpkg --force-depends --purge >&2
            dpkg --install "$2" >&2
            echo tshark $(command -v tshark)
            rdm1check a.pcap >report || echo checked $?
            grep -o -m 1 zero_grant report
        """ + PURGE), ["tshark", "checked 1", "zero_grant", "left"])

    if SERIES:
        def test_installed_they_serve_root_and_leave_nothing_behind(self):
            self.assertEqual(self.in_overlays("""
                dpkg --install "$1" "$2" >&2
                echo decoded $(tshark -r a.pcap -Y 'rfc8166.finding == "zero_grant"' -T fields -e frame.number)
                echo profile $(tshark -C rdm1 -r a.pcap | grep -c ' zero_grant ')
                echo extcap $(tshark -G plugins | grep -c '^rdm1cap')
                editcap -F snoop a.pcap a.snoop
                rdm1check a.snoop >&2 || echo checked $?
                setpriv --bounding-set -setuid,-setgid rdm1check a.snoop >&2 || echo confined $?
            """ + PURGE), ["decoded 7", "profile 1", "extcap 1", "checked 1", "confined 1", "left"])

    def test_an_upgrade_from_the_single_package_keeps_everything(self):
        version = field(self.main, "Version")
        self.assertEqual(self.in_overlays("""
            mkdir -p -m 755 old old/DEBIAN archive
            dpkg-deb --extract "$1" old
            dpkg-deb --extract "$2" old
            printf '%s\\n' 'Package: rdm1' 'Version: 0.1.0-ws4.0' "Architecture: $(dpkg --print-architecture)" \\
                'Maintainer: nobody' 'Description: with the files of both' >old/DEBIAN/control
            dpkg-deb -Znone --build old old.deb >&2
            dpkg --install old.deb >&2
            dpkg --install "$2" >&2 || echo not beside the old one

            cp "$1" "$2" archive
            (cd archive && dpkg-scanpackages . >Packages)
            rm -rf /etc/apt/sources.list.d
            echo "deb [trusted=yes] file:$PWD/archive ./" >/etc/apt/sources.list
            apt-get update >&2
            apt-get -y --no-install-recommends --with-new-pkgs upgrade >&2
            dpkg-query -W -f '${Package} ${Version}\\n' rdm1 rdm1check
            dpkg --search /usr/bin/rdm1check /usr/bin/rdm1link
            rdm1check a.pcap >&2 || echo checked $?
        """ + PURGE), ["not beside the old one", f"rdm1 {version}", f"rdm1check {version}", "rdm1check: /usr/bin/rdm1check",
                       "rdm1: /usr/bin/rdm1link", "checked 1", "left"])


if __name__ == "__main__":
    harness.main()
