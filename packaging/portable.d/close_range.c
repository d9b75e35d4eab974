/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Debian's static GLib calls close_range when it starts a child, and glibc has that function only since 2.34.
 * If the kernel lacks the system call too, GLib closes the descriptors one by one.
 */
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

int close_range(unsigned fd, unsigned max_fd, int flags)
{
    return (int)syscall(SYS_close_range, fd, max_fd, flags);
}
