"""A strategy for well-formed data with one thing wrong, which gets further than noise does."""

from hypothesis import strategies as st


def _junk(binary):
    leaves = (
        st.none()
        | st.booleans()
        | st.integers(-2, 20)
        | st.integers(-(2**63), 2**64 - 1)
        | st.floats()
        | st.text(max_size=5)
        | st.sampled_from(["JK", "AS", "play", "reseat", "closed", "run"])
    )
    if binary:
        leaves |= st.binary(max_size=5) | st.binary(min_size=32, max_size=32)
    return leaves | st.lists(leaves, max_size=3) | st.dictionaries(st.text(max_size=2), leaves)


@st.composite
def mutated(draw, value, binary=True):
    """`value` with one part, at any depth, replaced, left out or repeated."""
    if not isinstance(value, list | dict) or not value or draw(st.integers(0, 9)) == 9:
        return draw(_junk(binary))
    changed = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    match draw(st.integers(0, 9)):
        case 8:
            del changed[key]
        case 9 if isinstance(value, list):
            changed.insert(key, value[key])
        case _:
            changed[key] = draw(mutated(value[key], binary))
    return changed
