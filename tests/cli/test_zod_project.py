"""Every command, on a Zod project."""

import json

import pytest

SCHEMA = """
    import { z } from "zod";

    export const Claim = z.object({
      approve: z.boolean(),
      // Shown to the handler.
      reasoning: z.string(),
      damageType: z.enum(["water", "fire", "theft"]),
      invoiceTotal: z.number().describe("The total on the invoice"),
      nickname: z.string().nullable(),
    });
"""
READER = """
    import { generateObject } from "ai";
    import { Claim } from "./claim";

    export async function handle(prompt: string) {
      const { object } = await generateObject({ model: "openai/gpt-5", schema: Claim, prompt });
      switch (object.damageType) {
        case "water":
        case "fire":
        case "theft":
          pay(object.approve, object.reasoning, object.invoiceTotal.toFixed(2));
      }
    }
"""


@pytest.fixture
def project(workspace):
    workspace.write("src/claim.ts", SCHEMA)
    workspace.write("src/handle.ts", READER)
    return workspace


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


def findings(project, *flags):
    return {(each["rule"], each["field"], each["line"]) for each in project.report("check", *flags)["findings"]}


def test_list_and_show(project):
    assert [schema["id"] for schema in project.report("list")["schemas"]] == ["src/claim.ts::Claim"]
    assert "additionalProperties" not in project.run("show", "src/claim.ts::Claim").json
    assert project.run("show", "Claim", "--target", "openai").json["additionalProperties"] is False


def test_check_reports_each_fault_at_its_field(project):
    assert findings(project) == {
        ("conclusion-before-evidence", "approve", 4),
        ("enum-without-escape", "damageType", 7),
        ("forced-field", "invoiceTotal", 8),
        ("unused-field", "nickname", 9),
    }


def test_an_optional_field_fails_only_where_the_call_is_strict(project):
    edit(project, "src/claim.ts", ".nullable()", ".optional()")
    assert [rule for rule, _, _ in findings(project, "--select", "target-rejects")] == ["target-rejects"]
    project.write("package.json", {"dependencies": {"ai": "^5.0.0"}})
    assert project.run("check", "--select", "target-rejects").code == 0


def test_suppression_comments(project):
    edit(
        project,
        "src/claim.ts",
        "z.boolean(),",
        "z.boolean(), // schemalint: ignore[conclusion-before-evidence] streamed",
    )
    edit(project, "src/claim.ts", "  nickname", "  // schemalint: ignore[unused-field] for later\n  nickname")
    assert {rule for rule, _, _ in findings(project)} == {"enum-without-escape", "forced-field"}


def test_fix_makes_the_three_repairs_and_keeps_line_ends(project):
    project.write("src/claim.ts", project.read("src/claim.ts").replace("\n", "\r\n").encode())
    project.run("check", "--fix", "--unsafe-fixes")
    assert (project.root / "src/claim.ts").read_bytes().decode().split("\r\n")[3:8] == [
        "  // Shown to the handler.",
        "  reasoning: z.string(),",
        "  approve: z.boolean(),",
        '  damageType: z.enum(["water", "fire", "theft", "other"]).describe("Use other if none of the rest fits."),',
        '  invoiceTotal: z.number().nullable().describe("The total on the invoice. Null if not stated."),',
    ]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("approve:", "accepted:", 10),
        ('"theft"]', '"theft", "hail"]', 6),
        ("z.number()", "z.number().nullable()", 10),
    ],
)
def test_diff_names_the_code_left_behind(project, old, new, line):
    project.commit()
    edit(project, "src/claim.ts", old, new)
    (schema,) = project.report("diff", "--against", "HEAD")["schemas"]
    left = {(place["path"], place["line"]) for change in schema["changes"] for place in change["left_behind"]}
    assert left == {("src/handle.ts", line)}


def test_a_respelling_and_a_move_to_zod_3_are_no_change(project):
    project.commit()
    edit(project, "src/claim.ts", "z.string().nullable()", "z.union([z.null(), z.string()])")
    edit(project, "src/claim.ts", '"zod";', '"zod/v3";\n\n')
    assert project.run("diff", "--against", "HEAD").code == 0


def test_release_accepts_a_break(project):
    assert project.run("release").code == 0
    project.commit()
    edit(project, "src/claim.ts", "  nickname: z.string().nullable(),\n", "")
    assert project.run("diff", "--against", "HEAD").code == 1
    assert project.run("release", "--against", "HEAD").code == 0
    assert sorted(path.name for path in (project.root / "contracts/Claim").glob("*.json")) == [
        "1.0.0.json",
        "2.0.0.json",
    ]
    assert project.run("diff", "--against", "HEAD").code == 0


def test_verify_scores_recorded_outputs(project):
    good = {"approve": True, "reasoning": "r", "damageType": "fire", "invoiceTotal": 1, "nickname": None}
    project.write("outputs.jsonl", "\n".join(map(json.dumps, [good, {**good, "damageType": "hail"}])))
    (run,) = project.report("verify", "src/claim.ts::Claim", "--outputs", "outputs.jsonl")["runs"]
    assert (run["valid"]["hits"], run["valid"]["total"]) == (1, 2)
