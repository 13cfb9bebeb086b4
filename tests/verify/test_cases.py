import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemalint.contracts.cases import read_cases
from schemalint.errors import SchemalintError
from schemalint.tree import FolderTree, MemoryTree
from tests.samples import closed
from tests.verify.samples import STRING, array, jsonl

ROWS = [
    {"id": "a", "input": "Grüße\u2028😀", "expected": {"city": "Zürich"}},
    {"id": 7, "format_version": 1, "input": "x", "absent": ["city"]},
]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]
PLAIN = "\n".join(LINES)


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (PLAIN.encode(), [1, 2]),
        (PLAIN.encode("utf-8-sig"), [1, 2]),
        (PLAIN.encode("utf-16"), [1, 2]),
        (PLAIN.replace("\n", "\r\n").encode(), [1, 2]),
        (f"\n{LINES[0]}\n \n// the second\n{LINES[1]}\n\n".encode(), [2, 5]),
        (b"".join(f"{line}\n".encode("utf-8-sig") for line in LINES), [1, 2]),
        (json.dumps(ROWS).encode(), [1, 1]),
        (json.dumps(ROWS, indent=1).encode(), [2, 9]),
        (f"[\n{LINES[0]}, // first\n{LINES[1]},\n]".encode(), [2, 3]),
    ],
)
def test_every_way_of_saving_gives_the_same_cases(workspace, data, lines):
    workspace.write("cases.jsonl", data)
    cases = read_cases(FolderTree(workspace.root), "cases.jsonl")
    assert [(case.id, case.input, case.expected, case.absent) for case in cases] == [
        ("a", "Grüße\u2028😀", {"city": "Zürich"}, ()),
        ("7", "x", {}, ("city",)),
    ]
    assert [case.line for case in cases] == lines


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"input": "x"', "invalid JSON"),
        ('{"input": "x", "input": "y"}', "duplicate key `input`"),
        ('{"input": "x", "expected": {"city": NaN}}', "NaN"),
        ('{"input": "x", "expected": ' + "[" * 5000 + "]" * 5000 + "}", "nest deeper"),
        ('"just text"', "a case should be an object"),
        ('{"text": "x", "format_version": 2}', "case format 2 is not one that this release reads; upgrade"),
        ('{"id": "b"}', "`input` is required"),
        ('{"input": 3}', "`input` should be a string"),
        ('{"input": [{"role": "user"}]}', "in `input`, messages are a list of objects"),
        ('{"input": [{"role": "assistant", "content": "x"}]}', "the last message must be the user's"),
        ('{"input": "x", "shot": "yes"}', "`shot` should be true or false"),
        ('{"input": "x", "absent": "city"}', "`absent` should be a list"),
        ('{"input": "x", "absent": [1]}', "`absent` should be a list"),
        ('{"input": "x", "expect": {}}', "unknown key `expect`; did you mean `expected`?"),
        ('{"id": "a", "input": "x"}', "duplicate id `a`; line 1 has it too"),
        ('{"input": "x", "version": "two"}', "`two` is not a version range"),
        ('{"input": "x", "expected": {"citty": "Oslo"}}', "unknown field `citty`; did you mean `city`?"),
        ('{"input": "x", "expected": {"citty": "Oslo"}, "shot": true}', "unknown field `citty`"),
        ('{"input": "x", "expected": {"guest": {"nme": "Al"}}}', "did you mean `guest.name`?"),
        ('{"input": "x", "expected": {"dishes": [{"nme": "Soup"}]}}', "did you mean `dishes[].name`?"),
        ('{"input": "x", "expected": {"dishes[].name": "Soup"}}', "give `dishes` as a list"),
        ('{"input": "x", "expected": {"guest.name": "Al", "guest": {"name": "Bo"}}}', "two different values"),
        ('{"input": "x", "absent": ["town"]}', "unknown field `town`"),
        ('{"input": "x", "absent": ["dishes[].name"]}', "`expected` lists no items"),
        ('{"input": "x", "expected": {"city": "Oslo"}, "absent": ["city"]}', "both expected and absent"),
        ('{"input": "x", "expected": {"guest": {"name": "Al"}}, "absent": ["guest.name"]}', "both expected and absent"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_line_is_named_before_a_model_is_looked_for(workspace, line, cause):
    workspace.write("booking.json", closed(city=STRING, guest=closed(name=STRING), dishes=array(closed(name=STRING))))
    workspace.write("data/cases.jsonl", jsonl(ROWS[:1]) + b"\n" + line.encode())
    (workspace.root / "empty").mkdir()
    run = workspace.run("verify", "booking.json", "--cases", "data/cases.jsonl", "--model", "empty")
    assert run.code == 2
    assert run.err.startswith("error: data/cases.jsonl:3: ")
    assert cause in run.err


@given(
    st.lists(st.sampled_from([*LINES, *'[]{},"\\\n\ufeff', "//", "/*", "*/", "null", "1e999", '"input":'])).map("".join)
)
def test_any_text_is_read_or_refused(text):
    try:
        cases = read_cases(MemoryTree({"cases.jsonl": text}), "cases.jsonl")
    except SchemalintError as error:
        assert error.failure.path == "cases.jsonl"
    else:
        assert all(isinstance(case.input, str) for case in cases)
