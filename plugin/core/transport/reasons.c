/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reasons.h"

#include <glib.h>

/* InfiniBand, volume 1, 12.6.7.2. The reasons about an alternate path have no entry. */
const char *rdm1_reject_reason(uint32_t code)
{
    static const char *const reasons[] = {
        [1] = "no queue pair is available",
        [3] = "no resources are available",
        [4] = "the connection manager timed out",
        [5] = "the request is not supported",
        [6] = "the communication ID is not valid",
        [7] = "the communication instance is not valid",
        [8] = "no listener on that port (invalid service ID)",
        [9] = "the transport service type is not valid",
        [10] = "stale connection: an earlier connection still uses that queue pair number",
        [12] = "the GID is not valid",
        [13] = "the LID is not valid",
        [14] = "the service level is not valid",
        [15] = "the traffic class is not valid",
        [16] = "the hop limit is not valid",
        [17] = "the packet rate is not valid",
        [24] = "the request is redirected to another port and connection manager",
        [25] = "the request is redirected to another port",
        [26] = "the path MTU is not valid",
        [27] = "too few responder resources for RDMA Reads",
        [28] = "consumer reject: the listening program refused the request",
        [29] = "the RNR retry count is not valid",
        [30] = "the communication ID is in use",
        [31] = "the class version is not supported",
        [32] = "the flow label is not valid",
        [35] = "a vendor option is not supported",
    };

    return code < G_N_ELEMENTS(reasons) && reasons[code] ? reasons[code] : "an uncommon reason code";
}

/* InfiniBand, volume 1, 9.7.5.2.4. */
const char *rdm1_nak_reason(uint32_t code)
{
    static const char *const reasons[] = {"sequence error", "invalid request", "remote access error",
                                          "remote operational error", "invalid RD request"};

    return code < G_N_ELEMENTS(reasons) ? reasons[code] : "a reserved code";
}

/* RFC 5040 section 4.8, RFC 5041 section 7.2, RFC 5044 section 8 and RFC 6581 section 8. */
const char *rdm1_terminate_reason(uint32_t layer, uint32_t type, uint32_t code)
{
    static const char *const rdmap[] = {
        "invalid handle (STag)",
        "outside the handle's bounds",
        "the handle's access rights forbid it",
        "the handle (STag) is another connection's",
        "the offset wraps",
        "invalid RDMAP version",
        "unexpected opcode",
        "catastrophic error on this connection",
        "catastrophic error on the adapter",
        "the handle (STag) cannot be invalidated",
    };
    static const char *const tagged[] = {"invalid handle (STag)", "outside the handle's bounds",
                                         "the handle (STag) is another connection's", "the offset wraps",
                                         "invalid DDP version"};
    static const char *const untagged[] = {NULL,
                                           "invalid queue number",
                                           "no receive buffer is posted",
                                           "invalid message sequence number",
                                           "invalid message offset",
                                           "the message is too long for the receive buffer",
                                           "invalid DDP version"};
    static const char *const mpa[] = {NULL,
                                      "the TCP connection was lost",
                                      "MPA CRC error",
                                      "an MPA marker and the length disagree",
                                      "invalid MPA request or reply",
                                      "local catastrophic error",
                                      "too few resources for RDMA Reads",
                                      "no ready-to-receive option in common"};
    const char *reason = NULL;

    if (layer == RDM1_LAYER_MPA)
        reason = code < G_N_ELEMENTS(mpa) ? mpa[code] : NULL;
    else if (layer < RDM1_LAYER_MPA && type == 0)
        reason = "local catastrophic error";
    else if (layer == RDM1_LAYER_RDMAP)
        reason = code < G_N_ELEMENTS(rdmap) ? rdmap[code] : NULL;
    else if (layer == RDM1_LAYER_DDP && type == 1)
        reason = code < G_N_ELEMENTS(tagged) ? tagged[code] : NULL;
    else if (layer == RDM1_LAYER_DDP && type == 2)
        reason = code < G_N_ELEMENTS(untagged) ? untagged[code] : NULL;
    return reason ? reason : "an unspecified error";
}

enum rdm1_refusal_code rdm1_nak_code(uint32_t code)
{
    static const uint8_t codes[] = {[1] = RDM1_CODE_INVALID_REQUEST, RDM1_CODE_ACCESS, RDM1_CODE_OPERATIONAL};

    return code < sizeof codes ? codes[code] : RDM1_CODE_UNKNOWN;
}

enum rdm1_refusal_code rdm1_terminate_code(uint32_t layer, uint32_t type, uint32_t code)
{
    static const uint8_t rdmap[] = {
        RDM1_CODE_ACCESS,      RDM1_CODE_ACCESS,          RDM1_CODE_ACCESS,          RDM1_CODE_ACCESS,
        RDM1_CODE_ACCESS,      RDM1_CODE_INVALID_REQUEST, RDM1_CODE_INVALID_REQUEST, RDM1_CODE_OPERATIONAL,
        RDM1_CODE_OPERATIONAL, RDM1_CODE_ACCESS};
    static const uint8_t untagged[] = {
        [1] = RDM1_CODE_INVALID_REQUEST, RDM1_CODE_NO_BUFFER, RDM1_CODE_INVALID_REQUEST,
        RDM1_CODE_INVALID_REQUEST,       RDM1_CODE_TOO_LONG,  RDM1_CODE_INVALID_REQUEST};
    static const uint8_t mpa[] = {[2] = RDM1_CODE_DAMAGED, RDM1_CODE_DAMAGED, [5] = RDM1_CODE_OPERATIONAL};

    if (layer == RDM1_LAYER_MPA)
        return code < sizeof mpa ? mpa[code] : RDM1_CODE_UNKNOWN;
    if (layer > RDM1_LAYER_MPA)
        return RDM1_CODE_UNKNOWN;
    if (type == 0)
        return RDM1_CODE_OPERATIONAL;
    if (layer == RDM1_LAYER_RDMAP)
        return code < sizeof rdmap ? rdmap[code] : RDM1_CODE_UNKNOWN;
    if (type == 1)
        return RDM1_CODE_ACCESS;
    return code < sizeof untagged ? untagged[code] : RDM1_CODE_UNKNOWN;
}

/* InfiniBand, volume 1, 9.7.5.2.8: 10, 20, 30, 40, 60, 80, 120 us and so on. Code 0 stands for 32. */
int64_t rdm1_rnr_wait_ns(uint32_t code)
{
    code = code == 0 ? 32 : code;
    if (code == 1)
        return 10000;
    return (code % 2 ? INT64_C(15000) : INT64_C(10000)) << code / 2;
}
