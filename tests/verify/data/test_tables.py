import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemalint.errors import SchemalintError
from tests.samples import closed
from tests.verify.data.samples import prompt, read, records
from tests.verify.samples import CLOSED, STRING, counts

WANTED = [{"input": 'Say "hi", then\ngo', "expected": {"party_size": 2}}, {"input": "Grüße; a|b"}]
QUOTED = '"Say ""hi"", then\ngo"'


@pytest.mark.parametrize(
    "text",
    [
        f"input,party_size\n{QUOTED},2\nGrüße; a|b,\n",
        f'input;party_size\n{QUOTED};2\n"Grüße; a|b";\n',
        f"input\tparty_size\n{QUOTED}\t2\nGrüße; a|b\t",
        f'sep=;\ninput;party_size\n{QUOTED};2\n"Grüße; a|b";\n',
        f"Orders of May,,\n,,\n Input ,Party Size,\n{QUOTED},2.0,\n,,\nGrüße; a|b,,\n\n",
        f"```csv\ninput,party_size\n{QUOTED},2\nGrüße; a|b,\n```\n",
        f"partySize, INPUT\n2, {QUOTED}\npartySize, INPUT\n, Grüße; a|b\n",
    ],
)
def test_every_way_of_saving_gives_the_same_cases(text):
    assert records(text) == WANTED


def test_an_integer_stays_one_for_a_worked_example():
    assert repr(records("input,party_size\nx,2.0")[0]["expected"]["party_size"]) == "2"


def test_one_column_has_no_separator():
    assert records('input\nOne, two; three\n"Four, five"\n') == [{"input": "One, two; three"}, {"input": "Four, five"}]


@pytest.mark.parametrize("heading", ["Resume", "CV text", "Text of the message", "Nachricht:", "text,,"])
def test_a_lone_column_is_the_input_whatever_its_heading(heading):
    inputs = ["Where is the parcel that I ordered on Monday?", "Please send me a copy of the last invoice."]
    data = read("\n".join([heading, *inputs]), prompts=[prompt(user="Ticket: |body|")])
    assert [record["input"] for _, record in data.lines] == inputs
    assert data.remarks == [f'The column "{heading.rstrip(",")}" was read as the input.']


def test_ids_may_stand_beside_a_lone_column():
    assert records("ID;Text\n7;Hi, you") == [{"id": "7", "input": "Hi, you"}]


SAVED = "input\r\nThe invoice shows the wrong amount.\r\n{}\r\nHow do I change my password?\r\n"


@pytest.mark.parametrize(
    "data",
    [
        SAVED.format("José paid €5 at the café").encode("cp1252"),
        SAVED.format("Gdzie jest moja przesyłka? Proszę o pomoc").encode("cp1250"),
        SAVED.format("Где мой заказ?").encode("cp1251"),
        SAVED.format("注文はどこですか").encode("shift_jis"),
        SAVED.format("Grüße aus Köln").encode("cp1252") + "Grüße".encode(),
    ],
)
def test_a_code_page_is_not_guessed_at(data):
    with pytest.raises(SchemalintError, match="save it as CSV UTF-8") as raised:
        read(data)
    assert raised.value.failure.line == 3


def test_a_quotation_mark_may_be_text_in_tsv():
    assert records('input\tcity\n"Hi" she said\t\n', "a.tsv") == [{"input": '"Hi" she said'}]


@given(st.lists(st.text('a,;\t|"\n é', min_size=1).map(str.strip).filter(bool), min_size=1), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(inputs, separator):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(
        [("id", "input"), *enumerate(inputs)]
    )
    assert [record["input"] for record in records(text.getvalue())] == inputs


@pytest.mark.parametrize(
    ("field", "cells", "values"),
    [
        ("topic", ["Billing", "None"], ["billing", "none"]),
        ("city", ["007", "null", "(no answer)", '"""NA"""', "TRUE"], ["007", None, None, "NA", "TRUE"]),
        ("party_size", ["1,234", "1.234", "2", "1 000"], [1234, 1234, 2, 1000]),
        ("total", ["1,5", "1.234", "1.234,56 €", "\u22122"], [1.5, 1234, 1234.56, -2]),
        ("total", ["$1,234.50", "1.234", "1,234"], [1234.5, 1.234, 1234]),
        ("total", ["1\u00a0234,567", "1.2E+03"], [1234.567, 1200]),
        ("urgent", ["TRUE", "no", "0"], [True, False, False]),
        ("due", ["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        ("due", ["1/2/2024", "2/13/2024", "2024-03-04 00:00:00"], ["2024-01-02", "2024-02-13", "2024-03-04"]),
        ("tags", ['["a", "b"]', "c", "[]"], [["a", "b"], ["c"], []]),
        ("guest.name", ["Al"], ["Al"]),
    ],
)
def test_a_cell_has_its_fields_type(field, cells, values):
    text = f"input;{field}\n" + "".join(f"x;{cell}\n" for cell in cells)
    assert [record["expected"][field] for record in records(text)] == values


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("input;total\nx;1.234", 2, "may be 1.234 or 1234"),
        ('input,total\nx,"1,234"', 2, "may be 1.234 or 1234"),
        ("input,total\nx,12%", 2, "not a plain number"),
        ("input,city\nx,N/A", 2, "may be a value or the lack of one"),
        ("input,city\nx,1.23E+11", 2, "a spreadsheet has rounded"),
        ("input,due\nx,01/02/2024", 2, "may be 2024-01-02 or 2024-02-01"),
        ("input,due\nx,45123", 2, "write dates as YYYY-MM-DD"),
        ('input,tags\nx,"a, b"', 2, "write a list as"),
        ("input,urgent\nx,maybe", 2, "neither true nor false"),
        ("input,city\nOne, two,Oslo", 2, "3 cells, and the header 2"),
        ("input,city\nx,Oslo\nExported on Monday", 3, "delete it if it is a remark"),
        ('input,city\n"x,Oslo\ny,Rome', 2, "quotation mark"),
        ("input,total\nx,2\nTotal,2", 3, "seems to sum up the others"),
        ("input,city\n,Oslo", 2, "has no input"),
        ("input,city,City\nx,a,b", 1, "`city` and `City` both hold"),
        ("text,city\nx,Oslo", 1, '--column "text=input"'),
        ("Where is it?\nWho are you?", 1, "may be a heading, a title or an input"),
        ("book a table for two\nfind me a bar in Oslo", 1, "may be a heading, a title or an input"),
        ("May export\nText\nWhere is my parcel now?\nWho are you, exactly?", 1, "may be a heading, a title"),
        ("city\nOslo", 1, '--column "city=input"'),
    ],
)
def test_an_ambiguous_table_names_the_cause(text, line, cause):
    with pytest.raises(SchemalintError) as raised:
        read(text)
    assert (raised.value.failure.line, cause in str(raised.value)) == (line, True), raised.value


def test_columns_fill_holes_and_a_flag_maps_others():
    prompts = [prompt(user="|subject|: |body|")]
    wanted = [{"input": {"subject": "Hi", "body": ""}, "expected": {"city": "Oslo"}}]
    assert records("Subject,Text,Town\nHi,,Oslo", prompts=prompts, Text="body", Town="city") == wanted
    assert records('{"subject": "Hi", "body": "", "city": "Oslo"}', "a.jsonl", prompts=prompts) == wanted


def test_a_name_with_two_meanings_must_be_given_one():
    options = {"schema": closed(id=STRING, city=STRING), "prompts": [prompt(user="Near |city|")]}
    with pytest.raises(SchemalintError, match=r"city=input\.city.*city=expected\.city"):
        read("city,id\nOslo,7", **options)
    assert records("city,id\nOslo,7", **options, city="input.city", id="id") == [{"input": {"city": "Oslo"}, "id": "7"}]


def test_a_column_that_is_not_read_is_named():
    [remark] = read("input,citty,note\nx,Oslo,fine").remarks
    assert "`citty` (`city`?)." in remark


def test_rows_above_the_header_are_counted():
    assert read("a,Oslo\ninput,city\nz,Rome").remarks == ["Skipped 1 row above the header, which is on line 2."]


def test_a_table_of_outputs_is_scored(workspace):
    workspace.write("ticket.json", CLOSED)
    rows = "Text\tTruth\tGot\r\nInvoice\tbilling\tbilling\r\nParcel\tShipping\tbilling\r\n"
    workspace.write("out.txt", rows.encode("utf-16"))
    mapping = "--column", "Text=input", "--column", "Truth=topic", "--column", "Got=output.topic"
    report = workspace.report("verify", "ticket.json", "--outputs", "out.txt", *mapping)
    assert counts(report["runs"][0]["score"]["topic"]) == (1, 2)


def test_a_table_of_cases_is_decoded(workspace, stub):
    workspace.write("ticket.json", CLOSED)
    workspace.write("cases.csv", 'input,expected\n"Invoice 1, twice",billing\nParcel 2,billing\n'.encode("utf-8-sig"))
    report = workspace.report("verify", "ticket.json", "--cases", "cases.csv", *stub.flags)
    assert sorted(asked.input for asked in stub.requests) == ["Invoice 1, twice", "Parcel 2"]
    assert counts(report["runs"][0]["score"]["topic"]) == (1, 2)
