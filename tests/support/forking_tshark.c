/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A library to preload into tshark, so that one start serves many runs; forking.py is the other end. tshark
 * spends nearly all of a short run on loading and registering its dissectors. It then calls
 * epan_load_settings, and only after that does it read most options. So the process forks there, once for
 * each request.
 *
 * A request is a datagram on standard input, of arguments that each end in a NUL. They replace the first of
 * tshark's own arguments. The answer is the child's wait status.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static char **arguments;

/* glibc gives a constructor the arguments of main. */
__attribute__((constructor)) static void keep_arguments(int count __attribute__((unused)), char **vector)
{
    arguments = vector;
}

static void replace_arguments(char *request, size_t size)
{
    char **argument = arguments + 1;

    for (char *word = request; word < request + size; word += strlen(word) + 1) {
        if (!*argument)
            abort();
        *argument++ = word;
    }
}

__attribute__((visibility("default"))) void *epan_load_settings(void);
__attribute__((visibility("default"))) void epan_cleanup(void);

/*
 * Freeing every registered field would take most of a child's time. The capture's state is freed before this.
 */
void epan_cleanup(void)
{
}

void *epan_load_settings(void)
{
    static char request[1 << 16];
    void *(*load_settings)(void) = dlsym(RTLD_NEXT, "epan_load_settings");

    for (ssize_t size; (size = recv(STDIN_FILENO, request, sizeof request - 1, 0)) > 0;) {
        const pid_t child = fork();
        int status = 0;

        if (child == 0) {
            replace_arguments(request, (size_t)size);
            return load_settings();
        }
        if (child < 0 || waitpid(child, &status, 0) < 0 || send(STDIN_FILENO, &status, sizeof status, 0) < 0)
            abort();
    }
    _exit(EXIT_SUCCESS);
}
