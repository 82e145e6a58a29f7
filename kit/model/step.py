"""One step: a small core, and a typed part for each thing that an export can say about it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Literal, final

from msgspec import Struct

from kit.base.digests import digest
from kit.model.actions import Action, Call, Child, Code, Join, Sql, Stop, Trigger, Wait
from kit.model.effect import Claim
from kit.model.expr import Expr, Ref
from kit.model.shape import ANYTHING, ItemShape, Slot

Role = Literal[
    "trigger",  # starts a run
    "action",  # calls a service, or anything not listed here; effects/ says what it does
    "code",  # the user's own program
    "call",  # runs another workflow
    "transform",  # reshapes each item, inside the run
    "split",  # one item becomes many
    "aggregate",  # many items become one
    "branch",  # sends each item along one or more of its routes
    "filter",  # a branch with one route: other items are dropped
    "merge",  # joins its inputs
    "loop",  # output 0 runs the body for each batch of items, and output 1 follows the last round
    "wait",  # pauses for a time
    "approval",  # pauses for an answer from outside
    "dedupe",  # drops items seen before
    "respond",  # answers the caller
    "stop",  # ends the run on purpose
]
BODY, DONE = 0, 1  # a loop's outputs

OnError = Literal[
    "stop",  # the run fails
    "continue",  # the item goes on along the normal edges
    "route",  # the item goes along the error edges, and is dropped if there are none
    "unknown",  # the export does not say
]

Mistake = Literal[  # data/mistakes.yaml says what each is
    "syntax", "closed_early", "json", "refused_name", "item_called", "undefined", "blank", "no_url", "wrong_type",
    "credential_read", "blank_key", "no_address", "never", "each_second", "no_credential", "no_operation", "no_output",
    "unevaluated", "stray_equals", "padded", "split", "blanked", "any_filter", "no_change", "no_columns", "json_name",
    "file_name", "get_body", "nothing_named", "unknown_setting", "unsent", "single_braces", "hidden_mark", "utc_date",
    "fixed_date", "fixed_end", "fixed_year", "fixed_today", "date_format", "decrypted", "no_credentials",
    "no_parameters", "plain_http", "unknown_name", "no_json", "bare_list", "json_as_text", "code_syntax", "no_times",
    "form_only", "no_version", "no_such_method", "raw_plus", "overruled", "past_day", "always_first", "shut_down",
    "no_match_value", "no_schema", "all_for_each", "list_for_each", "first_in_loop", "old_python", "no_comparison",
    "wrong_model", "header_line", "open_only", "either_not", "no_braces", "padded_id", "date_called", "no_chat",
    "bare_markdown", "photo_size", "lost_setting", "fixed_parameter", "sql_comma", "no_result", "text_operator",
    "no_placeholder", "no_choice", "empty_mail", "counted_id", "flag_as_text", "misplaced", "zeroed", "object_as_text",
    "prose_as_json", "untyped_property", "blank_parameter", "null_parameter", "no_sheet_schema", "repeated_parameter",
    "no_static_data", "empty_body", "no_login", "padded_column", "sample_output", "no_filter_value", "public_key",
    "fires_once", "test_address", "no_environment", "no_such_step", "set_twice", "passing_address", "file_marker",
    "value_for_name", "braces_in_code", "uncalled", "fixed_temperature", "few_parameters", "assigned_in_test",
    "closed_output", "no_tool_inputs", "other_case", "list_as_data", "each_minute", "long_interval", "refused_key",
    "typed_quotes", "unquoted_text", "parsed_twice", "request_as_row", "text_order", "no_such_input", "text_as_number",
    "this_instant", "html_as_text", "merged_places", "spare_braces", "doubled_backslash", "summed_return",
    "star_in_path", "no_token", "not_a_setting", "bracketed_blank", "value_called", "first_match", "long_months",
    "flag_and_word", "long_sleep", "reply_in_key", "no_files", "untitled", "doubled_scheme",
]  # fmt: skip


class Origin(Struct, frozen=True, gc=False):
    """Where a step stands in its export. One that the reader had to add has neither."""

    path: tuple[str | int, ...] = ()  # keys and indexes, from the top of the file
    line: int | None = None  # in a file that is no JSON or YAML


class Operation(Struct, frozen=True, kw_only=True, gc=False):
    """What a stock connector is set to do, with the platform's defaults resolved."""

    resource: str | None = None
    name: str | None = None  # None if it has none or is computed
    target: str = ""  # PRIVATE; the table, sheet, folder, channel or recipient, if fixed
    place: str | None = None  # PRIVATE; the name of that table or channel, where the format tells it from ids and keys
    choices: Mapping[str, str] = {}  # PRIVATE; fixed settings by the vendor's names, only for data/effects/ to match on
    limit: int | None = None  # the most results that it asks for
    returns_all: bool = False  # it is set to fetch every result
    unfiltered: bool = False  # it is known to list a table with no condition, formula or view
    matched: tuple[str, ...] = ()  # the columns that its filter compares for equality, in lower case
    lists_once: bool = False  # it lists a table one time, however many items it is given
    default_limit: int | None = None  # the most that it gets because nobody set a limit, or asked for all
    ttl_seconds: float | None = None  # how long what it stores is kept
    hands_on_deleted: bool = False  # it deletes all the rows that match a pattern, and hands on an item for each
    to_self: bool = False  # a mail that goes to the address that sends it


class Route(Struct, frozen=True, gc=False):
    """One output of a branch or filter."""

    label: str
    when: Expr | None  # None takes whatever no other route took
    ignored: Expr | None = None  # the condition as written, if the platform does not read it
    only_from: int | None = None  # for a step that compares its inputs, the one whose items alone take this route


class Routing(Struct, frozen=True, gc=False):
    routes: tuple[Route, ...] = ()  # by output
    exclusive: bool = True  # an item takes only the first route that matches
    may_choose_none: bool = False  # a model chooses the route, and the item is dropped if it finds that none fits


class ModelUse(Struct, frozen=True, kw_only=True):
    """A call to a language model."""

    name: str | None = None  # None if computed or not known
    named: bool = True  # False: `name` is only the platform's default
    max_tokens: int | None = None
    validated: bool = False  # the output is held to a schema or a fixed list
    writes_json: bool = False  # the output is JSON, of any shape
    spreads_json: bool = False  # if its model is set to write JSON, that becomes its item
    borrowed: bool = False  # it has no model of its own, and calls one that is wired to it
    is_agent: bool = False  # it can be given tools
    own_server: bool = False  # it is called at an address of the user's choice, whatever its name says
    prompt: str = ""  # PRIVATE


class Batch(Struct, frozen=True, kw_only=True):
    """How a loop, split or limit sizes its work."""

    size: int | None = None  # items a round; None if computed
    most: int | None = None  # a cap on items or rounds, if there is one
    from_end: bool = False  # a limit keeps the last items
    resets: bool = False  # a loop can be made to start afresh, where otherwise it is done once for the whole run
    copies: bool = False  # a split repeats its item, and does not take it apart


class ItemUse(Struct, frozen=True, kw_only=True, gc=False):
    """What a step reads of the run's data, and what it hands on."""

    reads: Sequence[Ref] = ()  # the run data that its settings use
    computed: Mapping[str, Expr] = {}  # PRIVATE; each setting that holds an expression, by its dotted path
    fields: Mapping[str, Expr] | None = None  # PRIVATE; what a transform sets or a request sends; None if not known
    keeps_fields: bool = True  # a transform passes the other fields on
    restores: str | None = None  # the earlier step whose item a transform hands on, in place of the one that it gets
    output: ItemShape = ANYTHING  # its own result or, if it hands the item on, what it adds besides `fields`
    slots: Sequence[Slot] = ()
    batch: Batch | None = None
    gathers_from: str = ""  # the step whose items it makes into one, where a setting names it
    once: bool = False  # runs for the first item only
    once_unasked: bool = False  # it does so only by the default of one of its own settings
    per_item: bool = False  # code or a query that runs for each item, where it would otherwise take them all
    always_output: bool = False  # emits an empty item rather than none
    never_empty: bool = False  # with no result it reports its success as an item, whatever it is set to
    bare_list: bool = False  # its reply is a bare list, so that an empty one leaves no item
    spreads_lists: bool = False  # a reply that is a list becomes one item for each of its members
    many: bool | None = None  # whether the platform fans its results out, where a setting says so
    chats: bool = False  # it sends a message into the chat that started the run
    only_tool: bool = False  # it works only when an agent calls it
    form_page: bool = False  # it shows a further page of the form that started the run
    asks_person: bool = False  # it waits for what someone types


class Retry(Struct, frozen=True, kw_only=True):
    tries: int | None  # in all, after the platform's own clamps; None for no limit
    wait_seconds: float = 0
    backoff: bool = False
    built_in: bool = False  # the platform's own, which nobody set on the step


class FailurePolicy(Struct, frozen=True, kw_only=True, gc=False):
    retry: Retry | None = None
    on_error: OnError = "stop"
    timeout_seconds: float | None = None
    dead_letter: str = ""  # a store, declared or built in, that keeps its failed items
    compensates: str = ""  # the step that this one undoes, if declared


class Key(Struct, frozen=True):
    """An idempotency key. For a step that drops repeats, what counts as the same item."""

    value: Expr
    name: str = ""  # the header or field that carries it
    misplaced: bool = False  # it has the provider's name for a key, but is sent in another part of the request


class Flaw(Struct, frozen=True, gc=False):
    """Something wrong that only the raw export shows."""

    rule: str  # the id of the rule that reports it
    wording: str  # safe to show: the setting's name, never its value
    grave: bool = False  # the worse of the two forms that its rule knows
    variant: Mistake | None = None
    setting: str = ""  # PRIVATE; its dotted path, as in `ItemUse.computed`
    day: date | None = None  # PRIVATE; the date that it holds
    marks: frozenset[str] = frozenset()  # PRIVATE; a short digest of each secret


def is_read(setting: str, flaws: Iterable[Flaw]) -> bool:
    """Whether a step with some flaws reads a setting, which it does not if that lies in one that it does not know."""
    unread = (flaw.setting for flaw in flaws if flaw.variant in ("unknown_setting", "lost_setting"))
    return not any(f"{setting}.".startswith(f"{name}.") for name in unread)


@final
class Step(Struct, frozen=True, kw_only=True, gc=False):
    name: str  # unique in its workflow: edges, answers and scenarios use it
    exported_name: str = ""  # PRIVATE; the name in the export, if a secret or a line break had to be taken out
    id: str | int | None = None  # the platform's own
    type: str = ""  # the platform's own, in full
    version: float | None = None
    app: str = ""  # the key into the platform's effect table: "gmail", "googleSheets"
    role: Role = "action"
    origin: Origin = Origin()
    disabled: bool = False
    opaque: str = ""  # why its settings cannot be read, if so
    own_digest: str = ""  # where `digest` is not simply that of `settings`
    settings: bytes = b""  # PRIVATE; what the digest covers, as a JSON object; only to name the setting that changed

    action: Action | None = None
    operation: Operation = Operation()
    routing: Routing = Routing()
    model: ModelUse | None = None
    items: ItemUse = ItemUse()
    failure: FailurePolicy = FailurePolicy()
    key: Key | None = None
    claim: Claim | None = None
    credentials: tuple[str, ...] = ()  # "type:digest", the same for the same stored credential
    needs_credential: bool = False  # it cannot work without one. False where that is not known
    flaws: Sequence[Flaw] = ()

    def __repr__(self) -> str:
        return f"Step({self.name!r}, {self.type})"

    @property
    def digest(self) -> str:
        """Of its settings, less whatever is only cosmetic."""
        return digest(self.settings) if self.settings and not self.own_digest else self.own_digest

    @property
    def trigger(self) -> Trigger | None:
        return self.action if type(self.action) is Trigger else None

    @property
    def call(self) -> Call | None:
        return self.action if type(self.action) is Call else None

    @property
    def sql(self) -> Sql | None:
        return self.action if type(self.action) is Sql else None

    @property
    def code(self) -> Code | None:
        return self.action if type(self.action) is Code else None

    @property
    def child(self) -> Child | None:
        return self.action if type(self.action) is Child else None

    @property
    def join(self) -> Join | None:
        return self.action if type(self.action) is Join else None

    @property
    def wait(self) -> Wait | None:
        return self.action if type(self.action) is Wait else None

    @property
    def routes(self) -> tuple[Route, ...]:
        return self.routing.routes

    @property
    def succeeds(self) -> bool:
        """Whether it ends the run on purpose, as a success."""
        return type(self.action) is Stop and self.action.succeeds
