"""Tests the Debian packages. They are installed into overlay mounts that are private to one process."""
import re
import shutil
import subprocess
import unittest

from support import harness
from support.checker import RDM1CHECK, Case, zero_grant

SERIES = re.search(r"Wireshark (\d+)\.(\d+)", subprocess.check_output([RDM1CHECK, "--version"], text=True))
COMMANDS = ("rdm1cap", "rdm1check", "rdm1link")
WIRESHARK = "shark|wiretap|wsutil"
IN_OVERLAYS = """
mount -t tmpfs tmpfs layers
for folder in usr etc var/lib var/cache var/log; do
    mkdir -p layers/$folder/upper layers/$folder/work
    mount -t overlay -o lowerdir=/$folder,upperdir=layers/$folder/upper,workdir=layers/$folder/work overlay /$folder
done
printf 'force-unsafe-io\\nno-triggers\\n' >/etc/dpkg/dpkg.cfg.d/test
rm -f /var/lib/man-db/auto-update
"""
PURGE = """
dpkg --purge rdm1 rdm1-commands rdm1check >&2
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
        cls.packages = sorted(folder.glob("*.deb"))
        cls.commands, = folder.glob("rdm1-commands_*.deb")
        cls.plugin = next(folder.glob("rdm1_*.deb"), None)

    def in_overlays(self, script):
        """Returns the script's output lines. $1 is the package rdm1-commands, $2 is rdm1, and a.pcap has a
        zero_grant.
        """
        def run(text):
            return subprocess.run(["unshare", "--mount", "--net", "sh", "-ec", IN_OVERLAYS + text, "-", *self.packages],
                                  cwd=self.tmp, env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": self.tmp},
                                  capture_output=True, text=True, check=False)

        (self.tmp / "layers").mkdir()
        zero_grant(self.tmp / "a.pcap")
        if run("").returncode:
            self.skipTest("needs root and overlay mounts")
        done = run(script)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.splitlines()

    def test_the_commands_ask_for_no_wireshark(self):
        self.assertEqual(len(self.packages), 2 if SERIES else 1)
        self.assertIn("libpcap", field(self.commands, "Depends"))
        self.assertNotRegex(field(self.commands, "Depends"), "verbs|rdmacm")
        for name in ("Pre-Depends", "Depends", "Recommends"):
            self.assertNotRegex(field(self.commands, name), WIRESHARK + "|rdm1")

    def test_contents_belong_to_root_and_are_readable(self):
        lines = [line for package in self.packages for line in listing(package)]
        self.assertEqual([line for line in lines if line[7] != "r" or " root/root " not in line], [])

    def test_the_commands_come_whole_and_leave_wiresharks_folders_alone(self):
        wanted = {f"./usr/{path}" for name in COMMANDS for path in (
            f"bin/{name}", f"share/man/man1/{name}.1.gz", f"share/bash-completion/completions/{name}")}
        self.assertLessEqual(wanted | {"./usr/share/doc/rdm1-commands/copyright"}, files(self.commands))
        self.assertEqual([line for line in listing(self.commands) if "/wireshark/" in line], [])

    def test_the_commands_work_where_there_is_no_wireshark(self):
        self.assertEqual(self.in_overlays(f"""
            dpkg-query -W -f '${{binary:Package}}\\n' | grep -E '{WIRESHARK}' | xargs -r dpkg --force-depends --purge >&2
            dpkg --install "$1" >&2
            echo tshark $(command -v tshark)
            rdm1check a.pcap >report || echo checked $?
            grep -o -m 1 zero_grant report
            rdm1cap --version | grep -o '^rdm1[a-z]*'
            rdm1link --version | grep -o '^rdm1[a-z]*'
        """ + PURGE), ["tshark", "checked 1", "zero_grant", "rdm1cap", "rdm1link", "left"])

    if SERIES:
        def test_the_plugin_brings_its_own_commands_and_pins_the_series(self):
            major, minor = map(int, SERIES.groups())
            for needed in (f"rdm1-commands (= {field(self.commands, 'Version')})", f"tshark (>= {major}.{minor}~)",
                           f"tshark (<< {major}.{minor + 1}~)", "libwireshark"):
                self.assertIn(needed, field(self.plugin, "Depends"))
            self.assertEqual(files(self.plugin) & files(self.commands), set())
            self.assertIn("./usr/share/doc/rdm1/copyright", files(self.plugin))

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

        def assertUpgrades(self, old_packages):
            """`old_packages` is a script that makes packages of the files in old/, with `pack NAME VERSION [FIELD]`."""
            version = field(self.plugin, "Version")
            self.assertEqual(self.in_overlays("""
                pack() {
                    mkdir -p -m 755 old/$1/DEBIAN
                    printf '%s\\n' "Package: $1" "Version: $2" "Architecture: $(dpkg --print-architecture)" \\
                        'Maintainer: nobody' 'Description: an earlier release' "${3-Section: net}" >old/$1/DEBIAN/control
                    dpkg-deb -Znone --build old/$1 old/$1.deb >&2
                }
                mkdir old archive
                dpkg-deb --extract "$1" old/rdm1
                dpkg-deb --extract "$2" old/rdm1
            """ + old_packages + """
                dpkg --install old/*.deb >&2
                dpkg --install "$1" >&2 || echo not beside the old plugin

                cp "$1" "$2" archive
                (cd archive && dpkg-scanpackages . >Packages)
                rm -rf /etc/apt/sources.list.d
                echo "deb [trusted=yes] file:$PWD/archive ./" >/etc/apt/sources.list
                apt-get update >&2
                apt-get -y --no-install-recommends install rdm1 >&2
                dpkg-query -W -f '${db:Status-Status} ${Package} ${Version}\\n' 'rdm1*' | grep -v ^not-installed
                dpkg --search /usr/bin/rdm1check /usr/bin/rdm1link
                dpkg --verify rdm1 rdm1-commands | grep -v ' /usr/share/\\(doc\\|man\\)/' || true
                rdm1check a.pcap >&2 || echo checked $?
                echo extcap $(tshark -G plugins | grep -c '^rdm1cap')
            """ + PURGE), ["not beside the old plugin", f"installed rdm1 {version}", f"installed rdm1-commands {version}",
                           "rdm1-commands: /usr/bin/rdm1check", "rdm1-commands: /usr/bin/rdm1link", "checked 1", "extcap 1",
                           "left"])

        def test_an_upgrade_from_the_one_package_of_0_1(self):
            self.assertUpgrades("pack rdm1 0.1.0-ws4.0")

        def test_an_upgrade_from_rdm1_and_rdm1check_of_0_2(self):
            self.assertUpgrades("""
                mkdir -p old/rdm1check/usr/bin
                mv old/rdm1/usr/bin/rdm1check old/rdm1check/usr/bin
                pack rdm1check 0.2.0-ws4.0
                pack rdm1 0.2.0-ws4.0 'Depends: rdm1check (= 0.2.0-ws4.0)'
            """)


if __name__ == "__main__":
    harness.main()
