/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rule.h"

#include <string.h>

const struct rdm1_rule rdm1_rules[RULE_COUNT] = {
    [RULE_BAD_MAGIC] = {"bad_magic", "RDM1 framing", RDM1_ERROR, RDM1_IN_MESSAGES,
                        .summary = "Other bytes stand where a frame must begin", .of_framing = true},
    [RULE_FRAME_TOO_LONG] = {"frame_too_long", "RDM1 framing", RDM1_ERROR, RDM1_IN_MESSAGES,
                             .summary = "The length of a frame is over the cap", .of_framing = true},
    [RULE_BAD_HEADER] = {"bad_header", "RFC 8166 4.1.2", RDM1_ERROR, RDM1_IN_MESSAGES,
                         .summary = "The header cannot be decoded", .must_refuse = true, .of_framing = true},
    [RULE_TRAILING_BYTES] = {"trailing_bytes", "RDM1 framing", RDM1_WARNING, RDM1_IN_MESSAGES,
                             .summary = "Bytes follow the end of the message", .of_framing = true},
    [RULE_COMPACT_POSITION_ZERO] = {"compact_position_zero", "RDM1 compact encoding", RDM1_ERROR,
                                    RDM1_IN_MESSAGES,
                                    .summary = "A read entry at position zero, which compact cannot express",
                                    .of_framing = true},
    [RULE_COMPACT_EMPTY_WRITE_CHUNK] = {"compact_empty_write_chunk", "RDM1 compact encoding", RDM1_ERROR,
                                        RDM1_IN_MESSAGES,
                                        .summary = "An empty write chunk, which compact cannot express",
                                        .of_framing = true},
    [RULE_MIXED_ENCODINGS] = {"mixed_encodings", "RDM1 compact encoding", RDM1_ERROR, RDM1_IN_MESSAGES,
                              .summary = "Both header encodings are used on one connection",
                              .reply_repeats = true, .of_framing = true},
    [RULE_INCOMPLETE_FRAME] = {"incomplete_frame", "RDM1 framing", RDM1_WARNING, RDM1_IN_MESSAGES,
                               .summary = "The connection closed inside a frame", .of_framing = true},
    [RULE_SKIPPED_BYTES] = {"skipped_bytes", "RDM1 framing", RDM1_NOTE,
                            .summary = "The capture starts inside a frame, or lost part of one",
                            .topic = RDM1_CAPTURE, .of_framing = true},
    [RULE_TRUNCATED] = {"truncated", "RDM1 framing", RDM1_NOTE, .summary = "The capture cut a message short",
                        .topic = RDM1_CAPTURE, .of_framing = true},
    [RULE_BAD_VERSION] = {"bad_version", "RFC 8166 4.2.2", RDM1_ERROR, RDM1_IN_MESSAGES,
                          .summary = "The version is not 1", .must_refuse = true},
    [RULE_BAD_PROC] = {"bad_proc", "RFC 8166 4.1.2", RDM1_ERROR, RDM1_IN_MESSAGES,
                       .summary = "The proc is above 4", .must_refuse = true},
    [RULE_RETIRED_PROC] = {"retired_proc", "RFC 8166 4.6", RDM1_ERROR, RDM1_IN_MESSAGES,
                           .summary = "RDMA_MSGP or RDMA_DONE, which must no longer be sent"},
    [RULE_XID_MISMATCH] = {"xid_mismatch", "RFC 8166 4.2.1", RDM1_ERROR, RDM1_IN_MESSAGES | RDM1_IN_TRANSFERS,
                           .summary = "The XIDs of the header and of the RPC message differ",
                           .reply_repeats = true},
    [RULE_EMPTY_MESSAGE] = {"empty_message", "RFC 8166 4.2.4", RDM1_ERROR, RDM1_IN_MESSAGES,
                            .summary = "RDMA_MSG without an RPC message, or RDMA_NOMSG without a chunk",
                            .must_refuse = true},
    [RULE_UNALIGNED_PAYLOAD] = {"unaligned_payload", "RFC 8166 3.4.4.4", RDM1_ERROR, RDM1_IN_MESSAGES,
                                .summary = "The inline payload is not a multiple of 4 bytes"},
    [RULE_INLINE_TOO_LARGE] = {"inline_too_large", "RFC 8166 3.3.2, 3.3.3", RDM1_ERROR, RDM1_IN_MESSAGES,
                               .summary = "Header and payload together are over the inline threshold"},
    [RULE_ZERO_GRANT] = {"zero_grant", "RFC 8166 3.3.1", RDM1_ERROR, RDM1_IN_REPLIES,
                         .summary = "A reply grants no credit"},
    [RULE_CREDIT_OVERRUN] = {"credit_overrun", "RFC 8166 3.3.1, 3.3.3", RDM1_ERROR, RDM1_IN_MESSAGES,
                             .summary = "A call that no grant allows"},
    [RULE_CREDIT_STARVED] = {"credit_starved", "RFC 8166 3.3.1", RDM1_NOTE,
                             .summary = "A call takes the last credit"},
    [RULE_DUPLICATE_XID] = {"duplicate_xid", "RFC 8167 2.4", RDM1_WARNING, RDM1_IN_MESSAGES,
                            .summary = "A call repeats the XID of a pending call"},
    [RULE_RESENT_CALL] = {"resent_call", "RFC 8167 5.4", RDM1_NOTE,
                          .summary = "An XID is sent again on a new connection between the same hosts"},
    [RULE_UNMATCHED_REPLY] = {"unmatched_reply", "RFC 8167 2.4", RDM1_WARNING, RDM1_IN_MESSAGES,
                              .summary = "A reply to no pending call"},
    [RULE_UNANSWERED_CALL] = {"unanswered_call", "RFC 8166 4.5.4", RDM1_WARNING, RDM1_IN_MESSAGES,
                              .summary = "The connection closed with a call pending",
                              .advice = "Read the log of the end that closed it, for a restart or an error."},
    [RULE_TRANSPORT_ERROR] =
        {"transport_error", "RFC 8166 4.5", RDM1_WARNING, RDM1_IN_REPLIES,
         .summary = "The responder sent ERR_VERS or ERR_CHUNK",
         .advice =
             "Look at the version and the chunks of the call that was refused, and read the responder's log.",
         .topic = RDM1_REFUSAL},
    [RULE_BAD_ERROR_CODE] = {"bad_error_code", "RFC 8166 4.1.2", RDM1_ERROR, RDM1_IN_REPLIES,
                             .summary = "RDMA_ERROR with a code other than ERR_VERS and ERR_CHUNK"},
    [RULE_ERROR_FROM_REQUESTER] = {"error_from_requester", "RFC 8166 4.2.4", RDM1_ERROR, RDM1_IN_CALLS,
                                   .summary = "RDMA_ERROR for the sender's own pending call"},
    [RULE_READ_LIST_IN_REPLY] = {"read_list_in_reply", "RFC 8166 4.3.1", RDM1_ERROR, RDM1_IN_REPLIES,
                                 .summary = "A reply carries a read list"},
    [RULE_UNALIGNED_POSITION] = {"unaligned_position", "RFC 8166 3.4.5", RDM1_ERROR, RDM1_IN_CALLS,
                                 .summary = "A read position is not a multiple of 4"},
    [RULE_POSITION_OUT_OF_RANGE] = {"position_out_of_range", "RFC 8166 3.4.5", RDM1_ERROR, RDM1_IN_CALLS,
                                    .summary = "A read position lies beyond the end of the RPC message"},
    [RULE_POSITION_ZERO_IN_MSG] = {"position_zero_in_msg", "RFC 8166 3.5.3", RDM1_ERROR, RDM1_IN_CALLS,
                                   .summary = "RDMA_MSG carries a position-zero read chunk"},
    [RULE_UNALIGNED_CHUNK] = {"unaligned_chunk", "RFC 8166 3.5.3", RDM1_ERROR, RDM1_IN_MESSAGES,
                              .summary =
                                  "A chunk that holds a whole RPC message is not a multiple of 4 bytes"},
    [RULE_CHUNK_MISMATCH] = {"chunk_mismatch", "RFC 8166 3.4.6, 4.3.2, 4.3.3", RDM1_ERROR, RDM1_IN_MESSAGES,
                             .summary = "A reply does not return the chunks that its call offered"},
    [RULE_CHUNK_OVERFLOW] = {"chunk_overflow", "RFC 8166 3.4.6", RDM1_ERROR, RDM1_IN_MESSAGES,
                             .summary = "A returned length is above the offered one"},
    [RULE_SEGMENT_ORDER] = {"segment_order", "RFC 8166 3.4.6", RDM1_ERROR, RDM1_IN_MESSAGES,
                            .summary = "A segment is used before the one ahead of it is full"},
    [RULE_RDMA_OUT_OF_BOUNDS] = {"rdma_out_of_bounds", "RFC 8166 3.4.5, 3.4.6", RDM1_ERROR,
                                 RDM1_IN_CALLS | RDM1_IN_TRANSFERS,
                                 .summary = "An RDMA Read or Write lies outside every segment on offer"},
    [RULE_CHUNK_LENGTH_MISMATCH] = {"chunk_length_mismatch", "RFC 8166 3.4.6", RDM1_ERROR,
                                    RDM1_IN_MESSAGES | RDM1_IN_TRANSFERS,
                                    .summary = "A reply returns more than was written"},
    [RULE_CHUNK_INCOMPLETE] = {"chunk_incomplete", "RFC 8166 3.4", RDM1_NOTE,
                               .summary = "The capture lacks some of a chunk's data", .topic = RDM1_CAPTURE},
    [RULE_CAPTURE_GAP] = {"capture_gap", "RFC 8166 3.3", RDM1_NOTE,
                          .summary = "The capture lost or cut packets of an RDMA connection",
                          .topic = RDM1_CAPTURE},
    [RULE_SLOW_REPLY] = {"slow_reply", "rfc8166.max_latency_us", RDM1_WARNING, RDM1_IN_MESSAGES,
                         .summary = "A reply took longer than the limit that the user set",
                         .advice = "The slowest exchanges say where the time went.", .always_fails = true},
    [RULE_LIMIT_REACHED] = {"limit_reached", "rdm1's limits", RDM1_NOTE,
                            .summary = "The capture goes beyond what is kept track of",
                            .topic = RDM1_CAPTURE},
    [RULE_CONNECTION_REJECTED] = {"connection_rejected", "InfiniBand 12.6.7, RFC 5044 7.1", RDM1_ERROR,
                                  RDM1_IN_SET_UP, .summary = "A request for a connection was rejected",
                                  .effect = RDM1_ENDS_LINK,
                                  .advice = "Check that the server listens for RDMA on that port (on Linux, "
                                            "/proc/fs/nfsd/portlist), and read its log.",
                                  .topic = RDM1_LINK},
    [RULE_CONNECTION_UNANSWERED] = {"connection_unanswered", "InfiniBand 12.9.8", RDM1_WARNING,
                                    RDM1_IN_SET_UP,
                                    .summary = "A request for a connection was repeated and never answered",
                                    .effect = RDM1_ENDS_LINK,
                                    .advice =
                                        "Check that the server is up with an RDMA device on that address, "
                                        "and that the path passes RDMA (for RoCE, UDP port 4791).",
                                    .topic = RDM1_LINK},
    [RULE_RDMA_REFUSED] = {"rdma_refused", "InfiniBand 9.7.5, RFC 5040 4.8", RDM1_ERROR, RDM1_IN_ACKS,
                           .summary = "An RDMA operation was refused, which ends the connection",
                           .effect = RDM1_ENDS_LINK,
                           .advice = "Compare the operation with its call's chunks and with the receive "
                                     "size, and read the refusing end's log.",
                           .topic = RDM1_LINK},
    [RULE_RECEIVER_NOT_READY] = {"receiver_not_ready", "RFC 8166 3.3.1", RDM1_WARNING, RDM1_IN_ACKS,
                                 .summary = "A Send found no receive posted", .effect = RDM1_DELAYS_LINK,
                                 .advice = "The receiver must post a receive for each credit that it grants, "
                                           "and for each reply that it awaits.",
                                 .topic = RDM1_LINK},
    [RULE_RETRIES_EXHAUSTED] =
        {"retries_exhausted", "InfiniBand 9.7.6.1", RDM1_ERROR, RDM1_IN_ACKS,
         .summary = "A packet was sent as often as allowed and never acknowledged", .effect = RDM1_ENDS_LINK,
         .advice =
             "Check the silent end and the path to it: cable, switch, firewall, and the MTU of every hop.",
         .topic = RDM1_LINK},
    [RULE_HUNG_CALL] = {"hung_call", "rfc8166.stall_ms", RDM1_ERROR, RDM1_IN_MESSAGES,
                        .summary = "A call got no reply, though the connection stayed open",
                        .effect = RDM1_STALLS,
                        .advice = "If the call was acknowledged, the link is sound: look at the responder's "
                                  "threads and at its storage. If not, look at the path.",
                        .topic = RDM1_LINK},
    [RULE_STALLED_CALL] = {"stalled_call", "rfc8166.stall_ms", RDM1_WARNING, RDM1_IN_MESSAGES,
                           .summary = "A reply came only after a stall", .effect = RDM1_STALLS,
                           .advice = "The slowest exchanges say whether the time went on the server, on the "
                                     "transfer or on recovery.",
                           .topic = RDM1_LINK},
    [RULE_MTU_MISMATCH] = {"mtu_mismatch", "InfiniBand 12.7.28", RDM1_WARNING, RDM1_IN_SET_UP,
                           .summary = "Set-up asks for a path MTU above the port's active MTU",
                           .effect = RDM1_DELAYS_LINK,
                           .advice = "Give both ends, and every switch between them, the same MTU.",
                           .topic = RDM1_LINK},
    [RULE_RPC_ERROR] = {"rpc_error", "RFC 5531 9", RDM1_WARNING, RDM1_IN_MESSAGES,
                        .summary = "The responder could not decode or carry out an NFS call",
                        .advice = "Look at the call's arguments and at the positions and lengths of its Read "
                                  "chunks, and read the responder's log.",
                        .topic = RDM1_LINK},
    [RULE_PACKETS_RESENT] =
        {"packets_resent", "InfiniBand 9.7, RFC 9293 3.8.1", RDM1_NOTE,
         .summary = "The network lost or reordered packets", .topic = RDM1_LINK,
         .advice =
             "Look for drops and errors in the counters of both adapters and of every switch between them."},
    [RULE_CONGESTION] = {"congestion", "RFC 3168 6.1", RDM1_NOTE,
                         .summary = "The network asked a sender to slow down", .topic = RDM1_LINK},
    [RULE_INELIGIBLE_ITEM] = {"ineligible_item", "RFC 8166 3.4.2, 6.1", RDM1_ERROR, RDM1_IN_MESSAGES,
                              .summary = "A chunk holds something that is not DDP-eligible",
                              .must_refuse = true},
    [RULE_MISPLACED_CHUNK] = {"misplaced_chunk", "RFC 8166 3.4.5, 4.3.1.1", RDM1_ERROR, RDM1_IN_CALLS,
                              .summary = "A Read chunk is not at the first byte of its item"},
    [RULE_ITEM_LENGTH_MISMATCH] = {"item_length_mismatch", "RFC 8166 3.4.5.2, 3.4.6.2", RDM1_ERROR,
                                   RDM1_IN_MESSAGES,
                                   .summary = "A chunk's length differs from its item's length word"},
    [RULE_PADDING_WRITTEN] = {"padding_written", "RFC 8166 3.4.6.2", RDM1_ERROR,
                              RDM1_IN_MESSAGES | RDM1_IN_TRANSFERS,
                              .summary = "A Write chunk holds its item's XDR padding",
                              .advice = "illumos and nfs-ganesha write the padding, by their source; to "
                                        "accept that, use --allow padding_written."},
    [RULE_WRITE_CHUNK_IGNORED] = {"write_chunk_ignored", "RFC 8166 4.3.2, 6.1", RDM1_ERROR, RDM1_IN_MESSAGES,
                                  .summary = "A result has bytes, but its Write chunk comes back with none"},
    [RULE_NO_ROOM_FOR_REPLY] = {"no_room_for_reply", "RFC 8166 3.4.6, 4.3.3; RFC 8267 3", RDM1_WARNING,
                                RDM1_IN_CALLS, .summary = "A call asks for more than it leaves room for"},
    [RULE_REPLY_CHUNK_IN_MSG] = {"reply_chunk_in_msg", "RFC 8166 3.5.3, 4.3.3", RDM1_ERROR, RDM1_IN_REPLIES,
                                 .summary = "An RDMA_MSG reply returns bytes in the Reply chunk"},
    [RULE_REPLY_CHUNK_OMITTED] = {"reply_chunk_omitted", "RFC 8166 4.3.3", RDM1_NOTE,
                                  .summary = "An RDMA_MSG reply leaves out the Reply chunk that was offered"},
    [RULE_FAULT_ACCEPTED] = {"fault_accepted", "RFC 8166 4.5.1, 4.5.2, 6.1", RDM1_ERROR, RDM1_IN_MESSAGES,
                             .summary = "A call that had to be refused was carried out"},
    [RULE_BAD_INVALIDATE] = {"bad_invalidate", "RFC 8797 4.1, 5.1", RDM1_ERROR, RDM1_IN_MESSAGES,
                             .summary = "A reply invalidates a handle that it may not"},
    [RULE_OVER_DEFAULT_THRESHOLD] = {"over_default_threshold", "RFC 8166 3.3.3; RFC 8797 5.1", RDM1_WARNING,
                                     RDM1_IN_MESSAGES,
                                     .summary = "A Send is over 1024 bytes, though set-up agreed on no more"},
    [RULE_MALFORMED_RPC] =
        {"malformed_rpc", "RFC 5531 9, RFC 4506", RDM1_WARNING, RDM1_IN_MESSAGES,
         .summary = "An RPC header or an NFS result ends early",
         .advice = "Look at how the sender encodes that procedure, and at the length of its Send."},
    [RULE_LONG_OPERATION] = {"long_operation", "RFC 7862 15", RDM1_NOTE,
                             .summary =
                                 "An operation that may lawfully take minutes has passed the stall time",
                             .topic = RDM1_LINK},
    [RULE_RETRY_LOOP] = {"retry_loop", "rfc8166.stall_ms", RDM1_WARNING, RDM1_IN_MESSAGES,
                         .summary = "The client repeats the same work because of the server's answers",
                         .topic = RDM1_LINK, .effect = RDM1_STALLS},
    [RULE_NFS_ON_TCP] = {"nfs_on_tcp", "RFC 8267 9", RDM1_NOTE, .summary = "NFS calls travel on plain TCP",
                         .advice = "Look for proto=rdma in the client's /proc/mounts, and check that the "
                                   "server listens for RDMA (on Linux, /proc/fs/nfsd/portlist).",
                         .topic = RDM1_LINK},
    [RULE_PAUSE_FRAMES] = {"pause_frames", "IEEE 802.3 31B, 31D", RDM1_NOTE,
                           .summary = "Pause or PFC frames stop a sender for over 5% of the time",
                           .advice = "Follow the pauses back from their sender to the slow receiver or the "
                                     "congested port, by the switches' counters.",
                           .topic = RDM1_LINK},
    [RULE_LOSSY_CLASS] = {"lossy_class", "IEEE 802.1Q 36", RDM1_NOTE,
                          .summary = "A sender whose RoCE packets are lost marks them unlike its peer",
                          .advice = "Give both ends the DSCP and the priority of the fabric's lossless class "
                                    "(on Linux, cma_roce_tos).",
                          .topic = RDM1_LINK},
    [RULE_SYNC_WRITES] = {"sync_writes", "RFC 1813 3.3.7", RDM1_NOTE,
                          .summary = "Most of the waiting is for synchronous WRITEs",
                          .advice = "Look for the mount option sync, and for O_SYNC or O_DIRECT in the "
                                    "application; or give the server's storage a faster log.",
                          .topic = RDM1_LINK},
    [RULE_SMALL_TRANSFERS] = {"small_transfers", "RFC 1813 3.3.19, RFC 8881 5.8.2", RDM1_NOTE,
                              .summary = "Large files move in pieces of 8 KiB or less",
                              .advice = "Have the server state a larger limit for READ and WRITE, and look "
                                        "at rsize and wsize in the client's /proc/mounts.",
                              .topic = RDM1_LINK},
};

enum rdm1_rule_id rdm1_rule_named(const char *name)
{
    enum rdm1_rule_id rule = 0;

    while (rule < RULE_COUNT && strcmp(rdm1_rules[rule].name, name) != 0)
        rule++;
    return rule;
}

const char *rdm1_rule_protocol(enum rdm1_rule_id rule)
{
    return rdm1_rules[rule].of_framing ? "rdm1" : "rfc8166";
}

const char *rdm1_severity_name(enum rdm1_severity severity)
{
    return severity == RDM1_ERROR ? "error" : severity == RDM1_WARNING ? "warning" : "note";
}
