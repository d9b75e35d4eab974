"""The link layer, and the framing that it calls, use only C library functions that do not allocate."""
import re
import subprocess

from support import harness

ALLOWED = {"accept4", "bcmp", "bind", "clock_gettime", "close", "connect", "errno_location", "getsockname",
           "getsockopt", "listen", "memchr", "memcmp", "memcpy", "memmove", "memset", "ppoll", "recv", "recvfrom",
           "sendmsg", "setsockopt", "shutdown", "socket"}
FROM_THE_COMPILER = re.compile(r"_GLOBAL_OFFSET_TABLE_|(__start_|__stop_)?__(asan|ubsan|sanitizer|sancov|gcov|stack_chk)_")


def symbols(option):
    files = [harness.BUILD / "capture/link/librdm1_link.a", *(harness.BUILD / "plugin/core").rglob("frame.c.o")]
    listing = subprocess.run(["nm", "-P", option, *files], capture_output=True, text=True, check=True).stdout
    return {line.split()[0] for line in listing.splitlines() if line and not line.endswith(":")}


class NoHeap(harness.Case):
    def test_every_import_is_known_not_to_allocate(self):
        imports = {re.sub(r"^__|_chk$", "", name) for name in symbols("-u") - symbols("--defined-only")
                   if not FROM_THE_COMPILER.match(name)}
        self.assertIn("sendmsg", imports)
        self.assertEqual(imports - ALLOWED, set())


if __name__ == "__main__":
    harness.main()
