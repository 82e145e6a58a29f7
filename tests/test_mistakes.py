from typing import get_args

from kit.base.documents import from_yaml
from kit.knowledge import DATA
from kit.knowledge.mistakes import kinds
from kit.model import Mistake
from kit.rules import rules


def test_every_kind_of_mistake_is_worded_for_a_rule():
    assert set(kinds()) == set(get_args(Mistake))
    for name, kind in kinds().items():
        assert rules()[kind.rule].repairs[name]
        assert "{step}" in kind.says or name in ("decrypted", "public_key")


def test_no_table_repeats_a_key():
    """The quick reader would keep only the last, in silence."""
    assert all(from_yaml(file.read_text()) for file in DATA.rglob("*.yaml"))
