/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/codec/encoding.h"

#define XDR_CALL WORDS(7, 1, 1, 0, 0, 0, 0, 7, 0, 2)
#define COMPACT_CALL WORDS(7, 1, 1, 0, 0, 0, 0, 12, 7, 0, 2)

struct outcome {
    enum rdm1_encoding read_as, settled;
    bool mixed;
    uint32_t zero_positions, empty_write_chunks;
};

static void assert_outcome(struct bytes bytes, uint32_t cut, enum rdm1_encoding settled, struct outcome want)
{
    struct rdm1_message m;

    assert_int_equal(rdm1_decode_detect(&m, bytes.data, bytes.size - cut, bytes.size, &settled), want.mixed);
    assert_int_equal(m.encoding, want.read_as);
    assert_int_equal(settled, want.settled);
    assert_int_equal(m.zero_positions, want.zero_positions);
    assert_int_equal(m.empty_write_chunks, want.empty_write_chunks);
}

#define OUTCOME(read, after, ...) ((struct outcome){.read_as = (read), .settled = (after), __VA_ARGS__})

CASE(the_first_clean_message_settles_the_connection)
{
    assert_outcome(XDR_CALL, 0, RDM1_UNSETTLED, OUTCOME(RDM1_XDR, RDM1_XDR, ));
    assert_outcome(COMPACT_CALL, 0, RDM1_UNSETTLED, OUTCOME(RDM1_COMPACT, RDM1_COMPACT, ));
}

CASE(an_xid_that_looks_like_a_payload_length_misleads_neither)
{
    assert_outcome(WORDS(8, 1, 1, 0, 0, 0, 0, 8, 0, 2), 0, RDM1_UNSETTLED, OUTCOME(RDM1_XDR, RDM1_XDR, ));
    assert_outcome(WORDS(12, 1, 1, 0, 0, 0, 0, 12, 12, 0, 2), 0, RDM1_UNSETTLED,
                   OUTCOME(RDM1_COMPACT, RDM1_COMPACT, ));
}

CASE(the_other_encoding_is_mixing_and_unsettles_nothing)
{
    assert_outcome(XDR_CALL, 0, RDM1_COMPACT, OUTCOME(RDM1_XDR, RDM1_COMPACT, .mixed = true));
    assert_outcome(COMPACT_CALL, 0, RDM1_XDR, OUTCOME(RDM1_COMPACT, RDM1_XDR, .mixed = true));
}

CASE(a_message_that_is_the_same_in_both_encodings_settles_nothing)
{
    assert_outcome(WORDS(7, 1, 1, 4, 2), 0, RDM1_UNSETTLED, OUTCOME(RDM1_XDR, RDM1_UNSETTLED, ));
    assert_outcome(WORDS(7, 1, 1, 1, 0, 0, 0), 0, RDM1_UNSETTLED, OUTCOME(RDM1_COMPACT, RDM1_UNSETTLED, ));
    assert_outcome(WORDS(7, 1, 1, 2, 4, 4, 0, 0, 0, 7, 0), 0, RDM1_COMPACT,
                   OUTCOME(RDM1_XDR, RDM1_COMPACT, ));
}

CASE(a_faulty_message_is_read_as_compact_only_when_that_fits_exactly)
{
    assert_outcome(WORDS(7, 1, 1, 0, 0, 0, 0, 8, 9, 0), 0, RDM1_UNSETTLED,
                   OUTCOME(RDM1_COMPACT, RDM1_UNSETTLED, ));
    assert_outcome(WORDS(7, 1, 1, 0, 0, 0, 0, 9, 0, 2), 0, RDM1_UNSETTLED,
                   OUTCOME(RDM1_XDR, RDM1_UNSETTLED, ));
    assert_outcome(WORDS(7, 1, 1, 0, 0, 0, 0, 8, 9, 0), 0, RDM1_XDR, OUTCOME(RDM1_XDR, RDM1_XDR, ));
}

CASE(the_lossy_forms_are_recognised_alone_and_together)
{
    assert_outcome(WORDS(7, 1, 1, 1, 0, 99, 4, 0, 0, 0, 98, 4, 0, 0, 0, 0, 0), 0, RDM1_COMPACT,
                   OUTCOME(RDM1_COMPACT, RDM1_COMPACT, .zero_positions = 2));
    assert_outcome(WORDS(7, 1, 1, 0, 0, 0, 0, 0, 8, 7, 1), 0, RDM1_UNSETTLED,
                   OUTCOME(RDM1_COMPACT, RDM1_UNSETTLED, .empty_write_chunks = 1));
    assert_outcome(WORDS(7, 1, 1, 1, 0, 99, 4, 0, 0, 0, 1, 98, 4, 0, 0, 0, 0, 0), 0, RDM1_COMPACT,
                   OUTCOME(RDM1_COMPACT, RDM1_COMPACT, .zero_positions = 1, .empty_write_chunks = 1));
}

CASE(bytes_that_the_snap_length_cut_are_no_evidence)
{
    assert_outcome(COMPACT_CALL, 12, RDM1_UNSETTLED, OUTCOME(RDM1_COMPACT, RDM1_UNSETTLED, ));
    assert_outcome(XDR_CALL, 8, RDM1_UNSETTLED, OUTCOME(RDM1_XDR, RDM1_UNSETTLED, ));
    assert_outcome(XDR_CALL, 16, RDM1_COMPACT, OUTCOME(RDM1_COMPACT, RDM1_COMPACT, ));
}
