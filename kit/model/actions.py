"""The kinds of thing that a step can be set to do. A step has at most one of them, as its `action`."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from kit.base.caching import cached_property
from kit.model.program import Program
from kit.model.shape import ANYTHING, ItemShape

MAX_ADDRESS = 2048  # characters of a URL that servers commonly accept
TriggerKind = Literal["webhook", "event", "poll", "schedule", "form", "chat", "manual", "call", "error", "unknown"]


class Trigger(Struct, frozen=True, kw_only=True):
    kind: TriggerKind  # webhook: a URL that anyone may be given; event: an app's own push; call: another workflow
    authenticated: bool | None = None
    reply: Literal["at-once", "at-end", "by-step"] = "at-once"  # when the sender gets its answer
    first_only: bool = False  # it answers with only the first of the last step's items
    editor_only: bool = False  # a chat that only the editor can reach, for trying the workflow out
    lets_steps_chat: bool = False  # a chat in which steps may send messages of their own
    streams: bool = False  # it answers piece by piece, with or without a reply step
    method: str = ""
    path: str = ""  # PRIVATE
    address: str = ""  # PRIVATE; how the URL that starts it ends, from a slash on; compare with `Call.endings`
    events: tuple[str, ...] = ()
    per_month: float | None = None  # firings of a schedule or poll
    every_seconds: float | None = None  # the shortest gap between them
    hours: tuple[int, ...] = ()  # of the local day, for a schedule that fires at set hours
    narrowed: bool = False  # it leaves out some events itself, by author, column or search
    receipts_lack: str = ""  # it also starts for each receipt of a sent message, whose item has no such field
    delivers_once: bool = False  # its source never sends an event again
    requeues: bool = False  # a failed run puts its message straight back in the queue, with no limit that shows


class Join(Struct, frozen=True, kw_only=True):
    """How a merge pairs its inputs."""

    how: Literal["append", "position", "fields", "all", "choose", "other"] = "append"
    on: tuple[tuple[str, str], ...] = ()  # the fields that must be equal, in the first input and the second
    inputs: int = 2
    most: int = 0  # how many inputs it reads, where an export can wire more; 0 for any number
    paired: bool = True  # items with a partner go on
    unpaired: tuple[int, ...] = ()  # the inputs whose items go on without a partner
    lone_passes: bool = False  # if one input is empty, the other goes on as it is
    take: int | None = 0  # for "choose", the input that goes on; None for one empty item


class Wait(Struct, frozen=True, kw_only=True):
    seconds: float | None = None  # the pause, or an approval's time limit; None if absent or computed
    limited: bool = True  # False: waits for ever
    asks: Literal["decision", "input", "callback", ""] = ""  # what an approval waits for
    can_decline: bool = True  # False: an approval offers only a yes


class Stop(Struct, frozen=True):
    succeeds: bool = False  # it ends the run as a success


class Call(Struct, frozen=True, kw_only=True):
    """An HTTP request. `{}` stands for each computed part."""

    method: str  # upper case; empty if computed
    host: str  # lower case, with no user or port; empty if computed
    path: str  # PRIVATE
    body: str = ""  # PRIVATE; with the query parameters; for GraphQL, the query
    checks_status: bool = True  # False: an error reply passes as success

    @property
    def endings(self) -> list[str]:
        """Each way in which its address ends, from a slash on, with no query.

        >>> Call(method="POST", host="a.example", path="/hooks/order/?dry=1").endings
        ['/hooks/order', '/order']
        """
        path = self.path.partition("?")[0].rstrip("/")[-MAX_ADDRESS:]
        return [path[at:] for at, character in enumerate(path) if character == "/"]


class Sql(Struct, frozen=True):
    dialect: str  # sqlglot's name for it, or "sql"
    text: str  # PRIVATE
    joined: str = ""  # PRIVATE; the same with the fixed parts that its expressions join together, if there are any


class Code(Struct, frozen=True, dict=True):
    language: str  # javascript, python or shell
    text: str  # PRIVATE
    reader: Callable[[str], Program] | None = None  # it knows how the platform hands items to a program

    @cached_property
    def program(self) -> Program:
        return self.reader(self.text) if self.reader else Program()


class Child(Struct, frozen=True, kw_only=True):
    """A call to another workflow."""

    workflow: str  # its id or name; empty if computed
    each: bool = False  # one run for each item
    waits: bool = True
    passes: ItemShape = ANYTHING  # for an agent's tool, the item that the other workflow gets


Action = Trigger | Call | Sql | Code | Child | Join | Wait | Stop
