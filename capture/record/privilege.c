/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "privilege.h"

#include <errno.h>
#include <linux/securebits.h>
#include <sys/capability.h>
#include <sys/prctl.h>
#include <unistd.h>

/*
 * Root regains every capability on exec. Removing CAP_NET_RAW from the bounding set would prevent that, but
 * then ping, which has it as a file capability, would fail to start. So set SECBIT_NOROOT, and pass on the
 * other capabilities as ambient ones.
 */
static bool pass_on_as_ambient(cap_t kept)
{
    if (cap_set_secbits(cap_get_secbits() | SECBIT_NOROOT) != 0)
        return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0; /* for a root that lacks CAP_SETPCAP */

    for (cap_value_t capability = 0; capability < cap_max_bits(); capability++) {
        cap_flag_value_t held = CAP_CLEAR;

        cap_get_flag(kept, capability, CAP_PERMITTED, &held);
        if (held == CAP_CLEAR || cap_get_bound(capability) != 1)
            continue;
        cap_set_flag(kept, CAP_INHERITABLE, 1, &capability, CAP_SET);
        if (cap_set_proc(kept) != 0 || cap_set_ambient(capability, CAP_SET) != 0)
            return false;
    }
    return true;
}

bool privilege_drop(GError **error)
{
    const cap_value_t capture = CAP_NET_RAW;
    const bool root = geteuid() == 0;
    cap_t kept = root ? cap_get_proc() : cap_init();
    bool ok = kept != NULL;

    for (cap_flag_t set = CAP_EFFECTIVE; ok && set <= CAP_INHERITABLE; set++)
        ok = cap_set_flag(kept, set, 1, &capture, CAP_CLEAR) == 0;
    ok = ok && cap_set_proc(kept) == 0 && (!root || pass_on_as_ambient(kept));
    if (!ok)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_PERM, "cannot give up the right to capture: %s",
                    g_strerror(errno));
    cap_free(kept);
    return ok;
}

bool privilege_confine(GError **error)
{
    static const cap_value_t needed[] = {CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH, CAP_FOWNER,
                                         CAP_KILL};
    cap_t held = cap_get_proc(), kept = cap_init();
    bool ok = held && kept;

    for (size_t i = 0; ok && geteuid() == 0 && i < G_N_ELEMENTS(needed); i++) {
        cap_flag_value_t value = CAP_CLEAR;

        ok = cap_get_flag(held, needed[i], CAP_EFFECTIVE, &value) == 0 &&
             cap_set_flag(kept, CAP_EFFECTIVE, 1, &needed[i], value) == 0 &&
             cap_set_flag(kept, CAP_PERMITTED, 1, &needed[i], value) == 0;
    }
    ok = ok && cap_set_proc(kept) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
    if (!ok)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_PERM, "cannot give up its privileges: %s",
                    g_strerror(errno));
    cap_free(held);
    cap_free(kept);
    return ok;
}

char *privilege_remedy(const char *capabilities)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *quoted = g_shell_quote(program ? program : "rdm1cap");

    return g_strdup_printf("run as root, or grant it once with: sudo setcap %s=ep %s", capabilities, quoted);
}
