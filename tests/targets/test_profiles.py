import textwrap
import tomllib

import pytest

from schemalint.config.tables import validated
from schemalint.targets.profiles import Catalog
from schemalint.targets.profiles.catalog import built_in_files
from schemalint.targets.profiles.user_file import ProfileFile
from tests.samples import closed
from tests.targets.helpers import RULES, STRING, STRINGS

HEAD = 'format-version = 1\nname = "gateway"\n'


@pytest.mark.parametrize("name", built_in_files())
def test_a_built_in_profile_is_valid_dated_and_sourced(name):
    file = validated(ProfileFile, tomllib.loads(built_in_files()[name].read_text("utf-8")))
    assert file.name == name
    assert file.checked
    profile = Catalog().get(name)
    facts = [fact for facts in profile.keywords.values() for fact in facts]
    facts += [*profile.structure.values(), *profile.limits.values(), *filter(None, [profile.unlisted])]
    facts += [fact for key, fact in profile.backing.items() if key != "key-order" or profile.key_order]
    for fact in facts:
        assert fact.verdict == "unknown" or (fact.evidence and fact.sources), fact
        assert all(" " in source or "/" in source for source in fact.sources), "a key missing from [sources]"


def check(workspace, profile, document, target):
    workspace.write("schemalint.toml", 'profiles = ["own.toml"]')
    workspace.write("own.toml", textwrap.dedent(profile))
    workspace.write("a.json", document)
    return workspace.report("check", "a.json", "--target", target, "--select", RULES)


def test_a_users_profile_extends_a_built_in_one(workspace):
    profile = """
        extends = "openai"
        aliases = ["gw"]
        facts = [{ keywords = ["maxItems"], when = { above = 9 }, verdict = "ignored" }]
        structure.optional-property.verdict = "accepted"
        limits.properties.max = 2
    """
    document = closed(few={**STRINGS, "maxItems": 9}, many={**STRINGS, "maxItems": 10, "uniqueItems": True}, c=STRING)
    found = check(workspace, HEAD + profile, {**document, "required": []}, "gw")["findings"]
    assert sorted((one["rule"], one["keyword"], one["target"]) for one in found) == [
        ("target-ignores", "maxItems", "gw"),
        ("target-rejects", "properties", "gw"),
        ("target-rejects", "uniqueItems", "gw"),
    ]


def test_a_users_profile_overrides_the_one_of_its_name(workspace):
    profile = 'format-version = 1\nname = "openai"\nfacts = [{ keywords = ["uniqueItems"], verdict = "enforced" }]'
    found = check(workspace, profile, closed(tags={**STRINGS, "uniqueItems": True, "contains": STRING}), "openai")
    assert [one["keyword"] for one in found["findings"]] == ["contains"]


@pytest.mark.parametrize(
    ("profile", "complaint"),
    [
        ("name = ", "invalid TOML"),
        ('name = "x"', "`format-version` is required"),
        ('format-version = 2\nname = "x"', "upgrade schemalint"),
        (HEAD + 'extend = "openai"', "did you mean `extends`"),
        (HEAD + 'extends = "opnai"', "did you mean `openai`"),
        (HEAD + 'sdk = "antropic"', "did you mean `anthropic`"),
        (HEAD + 'facts = [{ keywords = ["a"], verdict = "bad" }]', "`facts[0].verdict` should be"),
        (HEAD + 'facts = [{ keywords = ["a"], verdict = "ignored", when = { abov = 1 } }]', "did you mean `above`"),
        (HEAD + 'facts = [{ keywords = ["a"], verdict = "ignored", when = { above = "1" } }]', "bad `above`"),
        (HEAD + 'facts = [{ keywords = ["a"], verdict = "ignored", when = { regex = ["lookahed"] } }]', "`lookahead`"),
        (HEAD + "[structure.open-objects]", "did you mean `open-object`"),
        (HEAD + "[limits.depth]", "needs `max`"),
        (HEAD + "[limits.depth]\nmx = 3", "did you mean `max`"),
    ],
)
def test_a_bad_profile_names_its_file_and_the_cause(workspace, profile, complaint):
    (error,) = check(workspace, profile, closed(a=STRING), "openai")["errors"]
    assert error["path"] == "own.toml"
    assert complaint in error["message"]
