from functools import reduce

from hypothesis import given, settings
from hypothesis import strategies as st

from gamenet.protocol.records import Copy, Result, Ruling, Term, extend_chain, live_rulings, merge
from tests.protocol.test_tickets import KEY, new_game

START = new_game().record
LAST_REVISION = 3
terms = st.builds(Term, st.integers(1, 3), st.integers(1, 2))
results = st.sampled_from(
    [Result("decided", (0,), "left"), Result("decided", (1,), "left"), Result("cancelled", (), "")]
)


def moves_at(stamp, revision):
    return ((0, f"a move of {stamp}"),) * revision


@st.composite
def records(draw):
    """One authority makes each version, so two copies of a version differ in nothing but their rulings."""
    stamp, revision = draw(terms), draw(st.integers(0, LAST_REVISION))
    return START._replace(
        stamp=stamp,
        revision=revision,
        seq=revision,
        chain=extend_chain(b"", moves_at(stamp, revision)),
        played_out=Result("decided", (stamp.incarnation - 1,), "played out") if revision == LAST_REVISION else None,
        rulings=live_rulings(draw(st.sets(st.builds(Ruling, terms, results), max_size=2)), stamp),
    )


@settings(max_examples=200)
@given(records(), records(), records())
def test_the_merge_is_commutative_associative_and_idempotent(a, b, c):
    assert merge(a, b) == merge(b, a)
    assert merge(merge(a, b), c) == merge(a, merge(b, c))
    assert merge(a, a) == a
    assert merge(merge(a, b), b) == merge(a, b)


@given(st.lists(records(), min_size=1, max_size=4))
def test_the_result_is_that_played_out_in_the_highest_version_or_else_the_earliest_live_ruling(copies):
    merged, highest = reduce(merge, copies), max(copies, key=lambda record: record.version)
    live = [ruling for record in copies for ruling in record.rulings if ruling.term >= highest.stamp]
    assert merged.version == highest.version
    assert merged.result == (highest.played_out or (min(live).result if live else None))


@given(records(), records())
def test_merged_copies_have_a_ticket_and_moves_that_fit_their_record(a, b):
    first, second = (Copy(record, KEY.ticket(record), moves_at(*record.version)) for record in (a, b))
    record, ticket, moves = KEY.merged(first, second)
    assert KEY.tickets.open(ticket, record.id) == record == merge(a, b)
    assert moves == moves_at(*record.version)
