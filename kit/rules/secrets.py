"""Secrets that lie open: in the export, or in a table."""

from collections import defaultdict
from collections.abc import Iterator

from kit.base.words import names, quoted, series
from kit.facts.analysis import Analysis
from kit.facts.exposure import misusing_public_key
from kit.facts.origins import stored_passwords
from kit.rules.base import Hit, rule
from kit.rules.wording import which


def _open_table(analysis: Analysis) -> Iterator[Hit]:
    if step := (steps := misusing_public_key(analysis)).first:
        text = f"{which(analysis, step)} signs in with only the database's public key, which is in this export and is "
        text += "made to be shown. If the step works, anyone with that key can do the same to every row."
        yield Hit(step.name, "warning", text, also=steps.names, variant="public_key", anywhere=True)


@rule(
    "secret-in-export",
    repair="Revoke the secret and issue a new one. Keep that in the platform's credential store, not in {step}.",
    elsewhere="Revoke the secret and issue a new one. Then take it out of the workflow, and export that again.",
    decrypted="Export the credentials encrypted in {step}, and replace each one that has left in plain text.",
    public_key="Close the table to the public key, and give {step} a stored credential with a key of its own.",
    done_when="A new export holds no secret, and the old secret no longer works.",
)
def secret(analysis: Analysis) -> Iterator[Hit]:
    """A secret is in the export.

    It travels with every export, commit and pasted fragment, even if the step never runs. The kit looks for the
    providers' own token formats, and for random-looking values under names such as `Authorization` or `api_key`: in
    steps, names, notes, pinned and static data, and the draft. It never shows the value. A command that exports the
    stored credentials decrypted, ahead of a write, counts too. Keys that are made to be shown, tokens that only
    identify a request or a record, and expired tokens in pinned data are left alone. But it is a warning if Supabase's
    public key is enough to change rows or to read people's.
    """
    held, seen = defaultdict[str | None, list[str]](list), set[str]()
    for step, flaw in analysis.flaws("secret-in-export"):
        if flaw.variant is None:
            held[step.name].append(flaw.wording)
            seen |= flaw.marks
        elif (
            flaw.variant == "decrypted"
            and step in analysis.enabled
            and (outside := analysis.flow.after[step.name].without(step.name) & analysis.writes)
        ):
            text = f"{quoted(step.name)} exports the stored credentials in plain text, ahead of {names(outside.names)}."
            yield Hit(
                step.name, "error", f"{text} Whoever can read what is written there can use them.", variant="decrypted"
            )
    for flaw in analysis.workflow.flaws:
        if not flaw.marks <= seen:
            held[None].append(flaw.wording)
            seen |= flaw.marks
    for name, kinds in held.items():
        what = series(dict.fromkeys(kinds))
        text = f"{quoted(name)} holds {what} in plain text." if name else f"The export holds {what}."
        text += " Anyone who sees this export can use it."
        yield Hit(name, "error", text, variant="" if name else "elsewhere", anywhere=True)
    yield from _open_table(analysis)


@rule(
    "password-in-clear",
    needs=["webhook", "form"],
    repair="Leave sign-ups to a service that is made for them, or have {step} store only a salted hash, such as "
    "bcrypt's. Then reset the passwords that it has stored.",
    done_when="No row that {step} writes holds a password as it was typed.",
)
def password_in_clear(analysis: Analysis) -> Iterator[Hit]:
    """People's passwords are stored as they type them.

    A value from a request or a form reaches a table's column for passwords unchanged. Whoever can read the table or a
    backup of it can then sign in as them, there and wherever else they use it. There is one finding for each workflow.
    """
    found = list(stored_passwords(analysis))
    for step, column, words in found[:1]:
        text = f"{quoted(step.name)} stores what is typed at {quoted(words.step.name)} in {quoted(column)}, unhashed. "
        text += "Whoever can read that table has everyone's password."
        path = analysis.flow.path(words.entry, step.name)
        yield Hit(step.name, "warning", text, path, also=[each.name for each, *_ in found])
