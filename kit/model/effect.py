"""What a step does to the world."""

from typing import Literal

from msgspec import Struct

EffectName = Literal["none", "read", "metered", "write", "unknown"]
Kind = Literal["create", "update", "delete", "send", "notify", "bill"]
Repeat = Literal["safe", "duplicates", "unknown"]
Undo = Literal["reversible", "compensatable", "irreversible", "unknown"]
Severity = Literal["error", "warning", "note"]
Trait = Literal[
    "calls_model",
    "vague",  # all that is known is that data is submitted
    "jotting",  # a note, or a line added to a document: a stray repeat is easily lived with
    "tally",  # a repeat changes only a count of attempts or hits, or a timestamp
    "aside",  # a log line, a reaction or an edit of a chat message, which the work can do without
    "passing",  # it lapses by itself, as a typing indicator does
    "chat_memory",  # it keeps a conversation for a model
    "paid_message",  # a text message or a phone call
    "personal",  # it is about customers' own records
    "commitment",  # an order, a booking or an account, which is wrong to leave standing alone
    "draft",
    "sets_up",  # it makes a place, and fails or does nothing if that is there
    "takes_off_queue",  # it deletes, moves, marks or archives an item, which a later listing then leaves out
    "edits",  # it changes the fields of a record that exists
    "overwrites",  # it replaces whatever is stored under a name
    "revokes",  # it takes access away
    "cancels",
    "reserves",  # it only authorises a payment, which lapses unless it is captured
    "passes_new",  # a look-up that hands on only the items that it did not find
    "takes_next",  # it removes the next item from a queue, and hands it on
    "counts_runs",  # it lists the platform's own runs
    "replies",  # it answers a message that came in
    "verifies",  # it checks a signature or a token
    "local_model",  # the model runs on the owner's own machine, so a call costs nothing
    "any_command",  # the shell command itself is computed as it runs
    "run_record",  # it saves details with the run, where the platform's list of runs shows them
    "search_index",  # it acts on a store of passages that a model searches
    "feed",  # it lists the latest entries of a public feed, which stay there from one run to the next
    "spreadsheet",  # it acts on a spreadsheet, where a person can see and mend a stray row
]

# Which write is worst. None is a step that may write, of which no more is known.
WEIGHT: dict[Kind | None, int] = {
    "bill": 100,
    "delete": 60,
    "send": 40,
    "create": 25,
    "update": 15,
    None: 10,
    "notify": 3,
}


class Claim(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A classification that a person states, in a sketch or in review.yaml."""

    effect: EffectName | None = None
    kind: Kind | None = None
    repeat: Repeat | None = None
    undo: Undo | None = None
    counter: str | None = None  # the action that undoes it
    reason: str | None = None


class Effect(Struct, frozen=True, kw_only=True, gc=False):
    """What a step does to the world. `kind`, `repeat` and `undo` are set for writes only."""

    effect: EffectName
    kind: Kind | None = None
    repeat: Repeat | None = None  # allowing for a stable key that the receiver honours
    undo: Undo | None = None
    basis: str = "catalogue"  # catalogue, method, host, SQL, code, declared, owner's answer, name
    reason: str = ""  # a short phrase, such as "creates a charge"; only ever shown
    gist: str = ""  # the reason without what qualifies it, if anything does; only ever shown
    owner_reason: str = ""  # why the owner corrected it, in their words; only ever shown
    thing: str = ""  # what it acts on, such as "row" or "chat message"
    traits: frozenset[Trait] = frozenset()
    family: str = ""  # the kind of service in data/effects/services.yaml, such as "database" or "payments"
    system: str = ""  # the service as people call it, such as "Stripe", or a host
    provider: str = ""  # its id in data/providers.yaml
    counter: str = ""  # the concrete action that undoes it, such as "refund the charge"
    counter_repeat: Repeat = "unknown"  # whether that action may itself be retried
    keyed: bool = False  # safe to repeat only thanks to its key
    caveat: str = ""  # a doubt about its key, such as "its key is assumed to be honoured"; only ever shown
    target: str = ""  # PRIVATE; the table or other place that it reads or writes, if known
    many: bool = False  # can return many items for one input
    may_be_empty: bool = False  # can return no item at all
    stores: bool = False  # keeps what it is given durably, so it can hold a dead letter
    claims: bool = False  # an atomic insert or update that tells only one of several runs that it won
    access: bool = False  # grants or takes away someone's access or consent

    @property
    def described(self) -> str:
        """What it does, with any doubt about its key and the owner's own words beside it."""
        asides = "; ".join(filter(None, (self.caveat, self.owner_reason)))
        return f"{self.reason} ({asides})" if asides else self.reason
