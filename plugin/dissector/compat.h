/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Includes the Wireshark SDK, and hides every difference between its series 4.0 to 4.6. Include this header
 * first.
 */
#ifndef RDM1_DISSECTOR_COMPAT_H
#define RDM1_DISSECTOR_COMPAT_H

#include <wireshark.h>

#include <epan/funnel.h>
#include <epan/packet.h>
#include <epan/tfs.h>
#include <wiretap/wtap.h>
#include <ws_version.h>

#define WIRESHARK_SINCE(major, minor)                                                                        \
    (WIRESHARK_VERSION_MAJOR * 100 + WIRESHARK_VERSION_MINOR >= (major)*100 + (minor))

/* The type that heuristics return and that boolean preferences hold. */
#if WIRESHARK_SINCE(4, 3)
typedef bool compat_bool;
#else
typedef gboolean compat_bool;
#endif

/* Before 4.4, an interface's number is always looked up among those of the file's first section. */
#if WIRESHARK_SINCE(4, 3)
#define COMPAT_KNOWS_SECTIONS true
#define compat_interface_description(epan, id, section) epan_get_interface_description(epan, id, section)
#else
#define COMPAT_KNOWS_SECTIONS false
#define compat_interface_description(epan, id, section) epan_get_interface_description(epan, id)
#endif

/*
 * The file that is being read, or NULL. No function gives it to a dissector, but in every series it is the
 * first member of the session's first member.
 */
static inline wtap *compat_file(const packet_info *pinfo)
{
    wtap *const *provider = *(wtap *const *const *)(const void *)pinfo->epan;

    return provider ? *provider : NULL;
}

/*
 * Whether each packet is dissected only once. No function says so, but only tshark without -2 opens a file
 * with no handle for random access, which in every series is the file's second member.
 */
static inline bool compat_is_single_pass(const packet_info *pinfo)
{
    void *const *handles = (void *const *)(const void *)compat_file(pinfo);

    return handles && !handles[1];
}

/* From 4.2, conversation filters take a pointer to user data. */
#if WIRESHARK_SINCE(4, 1)
#define COMPAT_FILTER_PARAMETER , void *unused _U_
#define COMPAT_FILTER_ARGUMENT , NULL
#else
#define COMPAT_FILTER_PARAMETER
#define COMPAT_FILTER_ARGUMENT
#endif

static inline void compat_depend_on(packet_info *pinfo, uint32_t frame)
{
#if WIRESHARK_SINCE(4, 1)
    mark_frame_as_depended_upon(pinfo->fd, frame);
#else
    mark_frame_as_depended_upon(pinfo, frame);
#endif
}

/*
 * Whether the host program is Wireshark itself. It sets these operations before it loads a plugin; tshark has
 * no buttons.
 */
static inline bool compat_has_windows(void)
{
    return funnel_get_funnel_ops() && funnel_get_funnel_ops()->add_button;
}

/* The result type of a button's callback: gboolean in 4.0, and later bool. */
typedef __typeof__(((funnel_bt_cb_t)NULL)(NULL, NULL)) compat_button_result;

/* The result type of wtap_block_foreach_option's callback: gboolean in 4.0, and later bool. */
typedef __typeof__(((wtap_block_foreach_func)NULL)(NULL, 0, 0, NULL, NULL)) compat_option_result;

/* The result type of the function that starts a -z tap. */
#if WIRESHARK_SINCE(4, 5)
typedef bool compat_tap_init_result;
#define COMPAT_TAP_INIT_DONE return true
#else
typedef void compat_tap_init_result;
#define COMPAT_TAP_INIT_DONE return
#endif

#endif
