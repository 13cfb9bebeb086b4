import textwrap

import pytest

from schemalint.languages.editing.patch import Declined
from schemalint.schema.repair import AddMember, MakeNullable, MoveField

MOVE = MoveField("/properties/why", "/properties/ok")
REQUIRE = MoveField("/properties/why", "/properties/ok", make_required=True)
OTHER = AddMember("/properties/a", "other")
NULL = MakeNullable("/properties/a")

EDITS = [
    (MOVE, "S = z.object({ ok: B, é: B, why: T })", "S = z.object({ why: T, ok: B, é: B })"),
    (MOVE, "S = z.object({ ok: B, why, last: B })", "S = z.object({ why, ok: B, last: B })"),
    (
        MOVE,
        """
        S = z.object({
          id: T, // kept
          // The verdict
          ok: B,
          /** Why, naïvely */
          why: z
            .string() // beside
        })
        """,
        """
        S = z.object({
          id: T, // kept
          /** Why, naïvely */
          why: z
            .string(), // beside
          // The verdict
          ok: B
        })
        """,
    ),
    (MOVE, "S = z.object({\n  ok: B,\n  why: T,\n})", "S = z.object({\n  why: T,\n  ok: B,\n})"),
    (
        REQUIRE,
        "S = z.object({ ok: B, why: T.optional().describe('d') })",
        "S = z.object({ why: T.describe('d'), ok: B })",
    ),
    (REQUIRE, "S = z.object({ why: T.nullish(), ok: B })", "S = z.object({ why: T.nullable(), ok: B })"),
    (OTHER, "S = z.object({ a: z.enum(['x']).optional() })", "S = z.object({ a: z.enum(['x', 'other']).optional() })"),
    (
        OTHER,
        'S = z.object({ a: z.enum([\n  "x" // first\n]) })',
        'S = z.object({ a: z.enum([\n  "x", // first\n  "other"\n]) })',
    ),
    (
        OTHER,
        'L = ["x",] as const, S = z.object({ a: z.enum(L) })',
        'L = ["x", "other",] as const, S = z.object({ a: z.enum(L) })',
    ),
    (
        OTHER,
        'enum E { X = "x" }; const S = z.object({ a: z.nativeEnum(E) })',
        'enum E { X = "x", OTHER = "other" }; const S = z.object({ a: z.nativeEnum(E) })',
    ),
    (NULL, "S = z.object({ a: z.number().min(0) })", "S = z.object({ a: z.number().min(0).nullable() })"),
    (NULL, "S = z.object({ a: T.describe('é') })", "S = z.object({ a: T.nullable().describe('é') })"),
    (NULL, "a = T, S = z.object({ a })", "a = T, S = z.object({ a: a.nullable() })"),
    (
        NULL,
        "S = z.object({ a: z\n  .string()\n  .describe('d') })",
        "S = z.object({ a: z\n  .string()\n  .nullable()\n  .describe('d') })",
    ),
]


def script(code, zod="zod"):
    head = f'import {{ z }} from "{zod}"; // é\nconst T = z.string(), B = z.boolean(), why = T;\nexport const '
    return head + textwrap.dedent(code).strip()


def repaired(scripts, text, repair):
    project = scripts(others={"a.ts": text})
    for edit in sorted(project.patch(project.find("a.ts::S"), repair).edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


@pytest.mark.parametrize(("repair", "before", "after"), EDITS)
def test_a_repair_keeps_comments_and_layout(scripts, repair, before, after):
    assert repaired(scripts, script(before), repair) == script(after)


def test_zod_mini_has_functions_in_place_of_methods(scripts):
    before, after = (script(f"S = z.object({{ a: {value} }})", "zod/mini") for value in ("T", "z.nullable(T)"))
    assert repaired(scripts, before, NULL) == after


@pytest.mark.parametrize(
    ("repair", "code"),
    [
        (MOVE, "S = z.object({ ok: B }).extend({ why: T })"),
        (REQUIRE, "S = z.object({ ok: B, why: T }).partial()"),
        (OTHER, "S = z.object({ a: z.enum(['x', 'y']).exclude(['y']) })"),
        (NULL, "S = z.object({ get a() { return T } })"),
    ],
)
def test_a_repair_with_no_single_place_is_declined(scripts, repair, code):
    with pytest.raises(Declined):
        repaired(scripts, script(code), repair)
