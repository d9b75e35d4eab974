"""Tests the contents of the tarball and the RPM, and installs the RPM with rpm."""
import re
import shutil
import subprocess
import tarfile

from roots import COMMANDS, RPM, TARBALL, Root, glibc_folder, output, unpack
from support import harness

GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2"}
# rpm derives this package's Provides from the libraries themselves, as it does for RHEL's glibc.
GLIBC_SPEC = """
Name: glibc
Version: 2.28
Release: 1
Summary: The C library
License: LGPL
Provides: rtld(GNU_HASH)
AutoReq: no
%global __os_install_post %{nil}
%global _build_id_links none
%description
%install
install -D -m 755 -t %{buildroot}/lib64 %{libraries}/*.so.*
%files
/lib64/*
"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def query(form):
    return output("rpm", "--query", "--package", RPM, "--queryformat", form).splitlines()


class Tarball(harness.Case):
    def test_the_commands_need_only_glibc_2_28(self):
        for name in COMMANDS:
            with self.subTest(name):
                headers = output("objdump", "--private-headers", unpack(self.tmp) / "bin" / name)
                self.assertLessEqual(set(re.findall(r"NEEDED +(\S+)", headers)), GLIBC)
                self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))), 28)
                self.assertNotRegex(headers, "RPATH|RUNPATH|GLIBC_PRIVATE")

    def test_the_commands_are_hardened(self):
        for name in COMMANDS:
            with self.subTest(name):
                elf = output("readelf", "--wide", "--segments", "--dynamic", "--dyn-syms", unpack(self.tmp) / "bin" / name)
                for sign in (r"Flags: NOW PIE", r"GNU_RELRO", r"GNU_STACK.* RW ", r"__stack_chk_fail", r"__\w*printf_chk"):
                    self.assertRegex(elf, sign)

    def test_the_commands_name_no_folder_of_the_build(self):
        for name in COMMANDS:
            program = (unpack(self.tmp) / "bin" / name).read_bytes()
            self.assertEqual(re.findall(rb"/tmp\.\w{10}/|" + re.escape(bytes(harness.SOURCE)), program), [], name)

    def test_it_is_one_folder_that_belongs_to_root_and_is_readable(self):
        with tarfile.open(TARBALL) as archive:
            members = archive.getmembers()
        self.assertEqual({member.name.split("/")[0] for member in members}, {TARBALL.name.removesuffix(".tar.gz")})
        self.assertEqual({(member.uid, member.gid, member.mode) for member in members}, {(0, 0, 0o644), (0, 0, 0o755)})

    def test_each_command_has_its_man_page_and_completion(self):
        share = unpack(self.tmp) / "share"
        for name in COMMANDS:
            self.assertRegex(output("zcat", share / f"man/man1/{name}.1.gz"), f"(?im)^.TH \"?{name}")
            self.assertIn(name, output("bash", "-c", f"source \"$1\" && complete -p {name}", "-",
                                       share / "bash-completion/completions" / name))

    def test_each_library_has_its_licence_and_its_source(self):
        licences = unpack(self.tmp) / "share/licenses/rdm1-commands"
        table = (harness.SOURCE / "packaging/portable.d/libraries").read_text()
        libraries = re.findall(r"(?m)^([^#\s]+) +(\S+)", table)
        self.assertIn("glib2.0", dict(libraries))
        for name, version in libraries:
            with self.subTest(name):
                self.assertRegex((licences / "NOTICE").read_text(), rf"(?m)^ +{name} +(\d:)?{version}")
                notices = (licences / f"{name}.copyright").read_text()
                self.assertIn("Copyright", notices)
                for licence in re.findall(r"/usr/share/(common-licenses/[\w.-]*\w)", notices):
                    self.assertTrue((licences / licence).exists(), licence)
        self.assertIn("GNU LESSER GENERAL PUBLIC LICENSE", (licences / "common-licenses/LGPL-2.1").read_text())
        self.assertEqual((licences / "LICENSE").read_bytes(), (harness.SOURCE / "LICENSE").read_bytes())


class Rpm(harness.Case):
    def test_it_uses_only_what_rpm_4_14_of_rhel_8_has(self):
        self.assertEqual(query("%{PAYLOADFORMAT} %{PAYLOADCOMPRESSOR} %{FILEDIGESTALGO} %{PAYLOADDIGESTALGO}"),
                         ["cpio gzip 8 8"])  # 8 is SHA-256
        self.assertEqual({name for name in query("[%{REQUIRENAME}\n]") if name.startswith("rpmlib")},
                         {"rpmlib(CompressedFileNames)", "rpmlib(FileDigests)", "rpmlib(PayloadFilesHavePrefix)"})

    def test_it_requires_glibc_and_only_recommends_rdma_core(self):
        self.assertLessEqual({name.split("(")[0] for name in query("[%{REQUIRENAME}\n]")}, GLIBC | {"rpmlib", "rtld"})
        self.assertEqual(query("[%{RECOMMENDNAME}\n]"), ["libibverbs", "librdmacm"])

    def test_root_owns_its_files_and_it_owns_no_shared_folder(self):
        self.assertEqual(set(query("[%{FILEUSERNAME}:%{FILEGROUPNAME}\n]")), {"root:root"})
        self.assertEqual([name for name in query("[%{FILENAMES}\n]") if "rdm1" not in name], [])

    def test_it_installs_verifies_runs_and_erases(self):
        root = Root(self, "2.28")
        root.write("etc/passwd", "root:x:0:0::/:\n")
        root.write("etc/group", "root:x:0:\n")

        def rpm(*arguments):
            done = subprocess.run(["rpm", "--root", root.path, "--dbpath", "/var/lib/rpm", *arguments], text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
            return done.returncode, done.stdout

        self.assertIn("libc.so.6(GLIBC_2.2.5)(64bit) is needed by rdm1-commands", rpm("--install", RPM)[1])
        (self.tmp / "glibc.spec").write_text(GLIBC_SPEC)
        output("rpmbuild", "-bb", "--quiet", "--define", f"_topdir {self.tmp}", "--define",
               f"libraries {glibc_folder('2.28')}", self.tmp / "glibc.spec")
        status, talk = rpm("--install", *self.tmp.glob("RPMS/*/*.rpm"), RPM)
        self.assertEqual(status, 0, talk)
        self.assertEqual(rpm("--verify", "rdm1-commands"), (0, ""))
        self.assertTrue(contents(root.path / "usr") == contents(unpack(self.tmp / "tarball")))

        shutil.copy(harness.SAMPLES / "roce-nfs.pcapng", root.work)
        self.assertRegex(root.run("rdm1check", "roce-nfs.pcapng", user=1000)[1], "^PASS")

        root.write("usr/bin/rdm1link", "changed")
        self.assertRegex(rpm("--verify", "rdm1-commands")[1], r"^S.5.* /usr/bin/rdm1link\n$")
        self.assertEqual(rpm("--erase", "rdm1-commands")[0], 0)
        self.assertEqual(list((root.path / "usr").rglob("*rdm1*")), [])
