import copy
import dataclasses
import inspect
import itertools
import json
import pickle
import re
from collections import deque

import pydantic
import pytest
from hypothesis import given, strategies as st

from codexkit._core.wire import decoding, framing
from codexkit.errors import ProtocolError
from codexkit_protocol import UNSET, from_wire, methods, to_wire, types
from tests.support.parity_upstream import bundle

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3)
    | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=8,
)


def feed(data, cuts, limit=1 << 30):
    junk = []
    reader = framing.LineReader(limit, junk.append)
    edges = sorted({0, len(data), *(cut % (len(data) + 1) for cut in cuts)})
    chunks = [data[start:end] for start, end in itertools.pairwise(edges)]
    return [value for chunk in [*chunks, b""] for value in reader.feed(chunk)], junk


@given(st.lists(JSON), st.lists(st.integers(0)))
def test_messages_survive_any_split_into_reads(values, cuts):
    assert feed(b"".join(map(framing.encode, values)), cuts) == (values, [])


@given(
    st.lists(st.binary(max_size=8).map(lambda junk: b"!" + junk.replace(b"\n", b"")) | JSON),
    st.lists(st.integers(0)),
)
def test_a_junk_line_never_harms_its_neighbours(parts, cuts):
    data = b"".join(p + b"\n" if isinstance(p, bytes) else framing.encode(p) for p in parts)
    junk = [part for part in parts if isinstance(part, bytes)]
    assert feed(data, cuts) == ([part for part in parts if not isinstance(part, bytes)], junk)


@given(st.integers(2, 60), st.lists(st.integers(0)))
def test_the_limit_is_exact_however_the_line_arrives(size, cuts):
    data = b'1\n"' + b"x" * (size - 2) + b'"\n2\n'
    assert feed(data, cuts, size)[0] == [1, "x" * (size - 2), 2]
    with pytest.raises(ProtocolError):
        feed(data, cuts, size - 1)


@given(st.sampled_from(sorted(methods.NOTIFICATIONS)), st.data())
def test_a_damaged_notification_is_decoded_or_kept_raw(method, data):
    raw = bundle()
    (envelope,) = (
        v
        for v in raw.at("#/definitions/ServerNotification")["oneOf"]
        if v["properties"]["method"]["enum"] == [method]
    )
    params = raw.sample(raw.variants(envelope["properties"]["params"])[0], full=True)
    added = data.draw(JSON)
    (event,) = decoding.notifications(
        deque([{"method": method, "params": params | {"new!": added}}])
    )
    assert (event.method, event.extra) == (method, {"new!": added})
    assert event.to_wire() == params | {"new!": added}
    params[data.draw(st.sampled_from([*params, "x"]))] = data.draw(JSON)
    (event,) = decoding.notifications(deque([{"method": method, "params": params}]))
    assert event.method == method
    assert json.dumps(event.to_wire())


def test_unset_is_left_out_and_none_is_null_only_where_the_schema_has_null():
    params = types.ThreadResumeParams(
        thread_id="t", service_tier=None, exclude_turns=None, model=UNSET
    )
    assert params.to_wire() == {"threadId": "t", "serviceTier": None}
    assert types.ThreadResumeParams.from_wire(params.to_wire()).model is UNSET
    assert pickle.loads(pickle.dumps(UNSET)) is UNSET
    with pytest.raises(ValueError, match="needs url or file_id"):
        types.ImageUserInput().to_wire()


def test_reading_is_tolerant():
    turn = types.Turn.from_wire(
        {"status": "brandNew", "items": [{"type": "new", "id": "1"}], "x": 1}
    )
    assert (turn.id, turn.status, turn.extra) == (None, "brandNew", {"x": 1})
    assert turn.items == [types.UnknownVariant(union="ThreadItem", raw={"type": "new", "id": "1"})]
    changed = dataclasses.replace(copy.deepcopy(turn), id="t").to_wire()
    assert (changed["id"], changed["x"], changed["items"]) == ("t", 1, [{"type": "new", "id": "1"}])
    assert to_wire(from_wire("CodexErrorInfo", {"brandNew": {}})) == {"brandNew": {}}


def test_the_types_are_real_dataclasses_with_slots_and_readable_names():
    kind = types.FsWriteFileParams
    assert [field.name for field in dataclasses.fields(kind)] == ["extra", "data_base64", "path"]
    assert {p.kind.name for p in inspect.signature(types.FsCopyParams).parameters.values()} == {
        "KEYWORD_ONLY"
    }
    value = kind(path="/a", data_base64="")
    assert not hasattr(value, "__dict__")
    assert dataclasses.asdict(value) == {"extra": {}, "data_base64": "", "path": "/a"}
    assert pydantic.TypeAdapter(kind).validate_python({"path": "/a", "data_base64": ""}) == value
    assert [name for name in dir(types) if re.search(r"(?<!V)\d$", name)] == []
