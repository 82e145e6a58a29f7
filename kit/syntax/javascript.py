"""JavaScript expressions and programs, traced over their syntax trees."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from kit.model.expr import UNKNOWN, Expr, Ref, lit
from kit.model.program import Program
from kit.syntax import builtins
from kit.syntax.javascript_tree import KINDS, LANGUAGE, ParsedText, field, number, paired, parts
from kit.syntax.summary import UNREAD, traced
from kit.syntax.symbolic import BuiltObject, Data, Either, Function, Series, Value
from kit.syntax.trace import Dialect, Fork, TooIntricate, Trace

Node = Any  # tree-sitter's, whose fields the grammar promises where its types say that they may be missing
NOTHING = lit(None)
CONSTANTS = {"true": lit(True), "false": lit(False), "null": NOTHING, "undefined": NOTHING}
ACCESSES = ("member_expression", "subscript_expression")
COMMENT = LANGUAGE.id_for_node_kind("comment", True)
RETURN = LANGUAGE.id_for_node_kind("return_statement", True)
SEARCHES = (".filter", ".find", ".findIndex", ".some", ".every")
DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration")


class Parsed(Struct, frozen=True, gc=False):
    expr: Expr
    reads: tuple[Ref, ...]
    free: tuple[str, ...] = ()  # PRIVATE; the names that it uses, and that neither it nor the dialect defines


def program(text: str, dialect: Dialect) -> Program:
    source = ParsedText(text)

    def follow(trace: Trace) -> bool:
        _Walk(source, trace).statements(source.root)
        return not source.root.has_error

    return traced(dialect, len(text), follow)


def expression(text: str, dialect: Dialect) -> Parsed:
    """One expression, or statements of which the last gives the value. It is `invalid` if it is neither."""
    source = ParsedText(f"({text}\n)" if "{" in text else text)  # a brace may open an object, and not a block
    if source.root.has_error and "{" in text:
        source = ParsedText(text)
    trace = Trace(dialect, len(text))
    try:
        expr = trace.settle(_QuotingWalk(source, trace).statements(source.root))
        trace.finish()
        reads = trace.reads()
        free = tuple([name for name in trace.unbound if name not in trace.bound])
    except (TooIntricate, RecursionError):
        reads = UNREAD.reads
        free = ()
        expr = Expr("opaque", tuple(Expr("ref", (), read) for read in reads))
    trace.close()
    if source.root.has_error:
        return Parsed(Expr("invalid", tuple(Expr("ref", (), read) for read in reads), None, text.strip()), reads)
    return Parsed(Expr(expr.op, expr.args, expr.value, text.strip()), reads, free)


class _Walk:
    """A method for each kind of node: see RULES."""

    def __init__(self, source: ParsedText, trace: Trace) -> None:
        self.source = source
        self.text = source.text
        self.trace = trace

    def value(self, node: Node) -> Value:
        return NOTHING if node is None else RULE_OF[node.kind_id](self, node)

    def other(self, node: Node) -> Value:
        return self.trace.opaque([self.value(child) for child in parts(node)])

    def last(self, node: Node) -> Value:
        found: Value = NOTHING
        for child in node.named_children:
            if child.kind_id != COMMENT:
                found = self.value(child)
        return found

    def pattern(self, node: Node) -> Value:
        return Expr("opaque", (), None, self.text(node))

    def constant(self, node: Node) -> Value:
        return CONSTANTS.get(node.type, UNKNOWN)

    def number(self, node: Node) -> Value:
        return UNKNOWN if (amount := number(self.text(node))) is None else Expr("lit", (), amount)

    def string(self, node: Node) -> Value:
        return Expr("lit", (), self.source.string(node))

    def template(self, node: Node) -> Value:
        pieces: list[Expr] = []
        for computed, run in groupby(node.named_children, lambda child: child.type == "template_substitution"):
            if computed:
                pieces += [self.trace.settle(self.last(child)) for child in run]
            else:
                pieces.append(lit(paired("".join(map(self.source.piece, run)))))
        return pieces[0] if len(pieces) == 1 and pieces[0].op == "lit" else Expr("concat", tuple(pieces))

    def identifier(self, node: Node) -> Value:
        return self.trace.variable(self.text(node))

    def member(self, node: Node) -> Value:
        self.trace.names.add(name := self.text(node.child_by_field_id(field.property)))
        base = self.value(node.child_by_field_id(field.object))
        if type(base) is Data and not base.ref.path and node.child_by_field_id(field.optional_chain):
            self.trace.doubt(base)
        return self.trace.free(name) if name == "constructor" else self.trace.get(base, name)  # it can compile text

    def subscript(self, node: Node) -> Value:
        return self.trace.index(
            self.value(node.child_by_field_id(field.object)), self.value(node.child_by_field_id(field.index))
        )

    def arguments(self, node: Node) -> list[Value]:
        if node is None:
            return []
        if node.type != "arguments":
            return [self.value(node)]
        return [*map(self.value, parts(node))] if node.named_child_count else []

    def call(self, node: Node) -> Value:
        function, listed = (
            node.child_by_field_id(field.function) or node.child_by_field_id(field.constructor),
            node.child_by_field_id(field.arguments),
        )
        if (kind := function.type) != "member_expression":
            if kind == "identifier":
                self.trace.names.add(self.text(function))
            return builtins.call(self.trace, self.value(function), self.arguments(listed))
        subject = self.value(function.child_by_field_id(field.object))
        self.trace.names.add(name := self.text(function.child_by_field_id(field.property)))
        if name == "push" and listed.named_child_count and listed.named_children[-1].type == "spread_element":
            name = "extend"
        return builtins.method(self.trace, subject, name, self.arguments(listed))

    def unary(self, node: Node) -> Value:
        operator, argument = node.child_by_field_id(field.operator).type, node.child_by_field_id(field.argument)
        if operator == "delete" and argument.type in ACCESSES:
            self.trace.changed_unseen = True
        elif operator == "typeof" and argument.type == "identifier":
            self.trace.bound.add(self.text(argument))
        operand = self.trace.settle(self.value(argument))
        if operator == "-" and operand.op == "lit" and type(operand.value) in (int, float):
            return lit(-operand.value)
        return Expr("not", (operand,)) if operator == "!" else Expr("opaque", (operand,), operator)

    def binary(self, node: Node) -> Value:
        """Left to right in a loop, since a long sum is a deep tree."""
        chain = [node]
        while (left := chain[-1].child_by_field_id(field.left)).type == "binary_expression":
            chain.append(left)
        found = self.value(left)
        for length, link in enumerate(reversed(chain), 1):
            operator, optional = link.child_by_field_id(field.operator).type, self.trace.optional
            if operator in ("&&", "||", "??"):
                self.trace.optional += 1
            right = self.value(link.child_by_field_id(field.right))
            self.trace.optional = optional
            found = builtins.operate(self.trace, operator, found, right)
            if length % 50 == 0:
                found = self.trace.bounded(self.trace.opaque([found]))
        return found

    def ternary(self, node: Node) -> Value:
        fork = self.trace.ask(self.value(node.child_by_field_id(field.condition)))
        then = self.branch(fork, True, node.child_by_field_id(field.consequence))
        return Either(
            self.trace, (then, self.branch(fork, False, node.child_by_field_id(field.alternative))), "if", fork.test
        )

    def key(self, node: Node) -> Value:
        if node.type == "computed_property_name":
            return self.last(node)
        return self.string(node) if node.type == "string" else Expr("lit", (), self.text(node))

    def object(self, node: Node) -> Value:
        shape = BuiltObject()
        for child in parts(node):
            match child.type:
                case "pair":
                    key = self.key(child.child_by_field_id(field.key))
                    self.trace.put(shape, key, self.value(child.child_by_field_id(field.value)))
                case "shorthand_property_identifier":
                    self.trace.put(shape, self.key(child), self.identifier(child))
                case "method_definition":
                    self.trace.put(shape, self.key(child.child_by_field_id(field.name)), self.function(child))
                case _:
                    shape.absorb(self.trace, self.last(child))
        return shape

    def array(self, node: Node) -> Value:
        elements: list[Value] = []
        spreads: list[Value] = []
        for child in parts(node):
            (spreads if child.type == "spread_element" else elements).append(self.value(child))
        return builtins.spread(self.trace, elements, spreads) if spreads else Series(self.trace, elements)

    def function(self, node: Node) -> Value:
        def run(args: Sequence[Value]) -> Value:
            if node.type == "method_definition":
                self.trace.declare("this", UNKNOWN)
            elif node.type == "function_expression" and (own := node.child_by_field_id(field.name)):
                self.trace.declare(self.text(own), UNKNOWN)
            single = node.child_by_field_id(field.parameter)
            for position, parameter in enumerate(
                [single] if single else parts(node.child_by_field_id(field.parameters))
            ):
                self.bind(parameter, args[position] if position < len(args) else UNKNOWN, self.trace.declare)
            body = node.child_by_field_id(field.body)
            if body.type != "statement_block":
                return self.value(body)
            self.statements(body)
            return NOTHING

        return Function(self.trace, node.end_byte - node.start_byte, run)

    def declared_function(self, node: Node) -> Value:
        self.trace.declare(self.text(node.child_by_field_id(field.name)), self.function(node))
        return NOTHING

    def declared_class(self, node: Node) -> Value:
        self.trace.declare(self.text(node.child_by_field_id(field.name)), UNKNOWN)
        return self.other(node)

    def import_(self, node: Node) -> Value:
        module = self.source.string(node.child_by_field_id(field.source))
        self.trace.imported(module)
        pending: list[Node] = parts(node)
        for child in pending:
            if child.type == "identifier":
                self.trace.declare(self.text(child), self.trace.imported(module))
            elif child.type == "import_specifier":
                name = child.child_by_field_id(field.name)
                member = self.trace.imported(module, f"{module.removeprefix('node:')}.{self.text(name)}")
                self.trace.declare(self.text(child.child_by_field_id(field.alias) or name), member)
            else:
                pending += parts(child)
        return NOTHING

    def bind(self, target: Node, value: Value, name: Callable[[str, Value], None]) -> None:
        """Give a value to a variable, a field or a pattern of them."""
        match target.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                name(self.text(target), value)
            case "member_expression":
                self.trace.put(self.owner(target), self.key(target.child_by_field_id(field.property)), value)
            case "subscript_expression":
                self.trace.put(self.owner(target), self.value(target.child_by_field_id(field.index)), value)
            case "assignment_pattern" | "object_assignment_pattern":
                self.bind(
                    target.child_by_field_id(field.left),
                    Either(self.trace, (value, self.value(target.child_by_field_id(field.right))), "coalesce"),
                    name,
                )
            case "parenthesized_expression" | "rest_pattern" if inner := parts(target):
                self.bind(inner[0], self.trace.opaque([value]), name)
            case "object_pattern":
                for child in parts(target):
                    self.bind_field(child, value, name)
            case "array_pattern":
                for position, child in enumerate(parts(target)):
                    self.bind(child, builtins.unpacked(self.trace, value, position), name)
            case _:
                self.trace.opaque([self.value(target), value])

    def bind_field(self, pattern: Node, whole: Value, name: Callable[[str, Value], None]) -> None:
        if pattern.type == "rest_pattern":
            self.bind(pattern, whole, name)
        else:
            key = self.key(pattern.child_by_field_id(field.key) or pattern.child_by_field_id(field.left) or pattern)
            self.bind(pattern.child_by_field_id(field.value) or pattern, self.trace.index(whole, key), name)

    def owner(self, access: Node) -> Value:
        base = access.child_by_field_id(field.object)
        return self.trace.changeable(self.text(base)) if base.type == "identifier" else self.value(base)

    def assignment(self, node: Node) -> Value:
        value = self.value(node.child_by_field_id(field.right))
        if type(value) is Expr and value.op == "lit" and self.is_test(node):
            self.trace.assigns_in_test = True
        self.bind(node.child_by_field_id(field.left), value, self.trace.assign)
        return value

    def is_test(self, node: Node) -> bool:
        """Whether an expression is all of an `if`'s condition, or of the callback by which a list is searched."""
        if (holder := node.parent).type == "parenthesized_expression":
            return bool(holder.parent.type == "if_statement")
        if holder.type != "arrow_function" or holder.parent.type != "arguments":
            return False
        return self.text(holder.parent.prev_named_sibling).endswith(SEARCHES)

    def update(self, node: Node) -> Value:
        """Both `a += b` and `a++`."""
        target, operator = (
            node.child_by_field_id(field.left) or node.child_by_field_id(field.argument),
            node.child_by_field_id(field.operator).type[:-1],
        )
        step = self.value(right) if (right := node.child_by_field_id(field.right)) else lit(1)
        self.bind(target, value := builtins.operate(self.trace, operator, self.value(target), step), self.trace.assign)
        return value

    def declaration(self, node: Node) -> Value:
        keyword = node.children[0].type
        for child in parts(node):
            if (target := child.child_by_field_id(field.name)) is None:
                continue
            value = self.value(child.child_by_field_id(field.value))
            if keyword != "const" and type(value) is Expr and value.op == "lit":
                value = Expr("opaque", (value,))  # a later round of a loop may find it changed
            self.bind(target, value, self.trace.assign_local if keyword == "var" else self.trace.declare)
        return NOTHING

    def statements(self, node: Node) -> Value:
        """Functions can be called before the line that declares them. Nothing runs after a return."""
        others = []
        for child in node.named_children:
            if (kind := KINDS.get(child.kind_id)) in DECLARED_FUNCTIONS:
                self.declared_function(child)
            elif kind != "comment":
                others.append(child)
        found: Value = NOTHING
        for child in others:
            found = self.value(child)
            if child.kind_id == RETURN and not self.source.root.has_error:
                break
        return found

    def block(self, node: Node) -> Value:
        outer = self.trace.scopes
        self.trace.scopes = (*outer, {})
        found = self.statements(node)
        self.trace.scopes = outer
        return found

    def branch(self, fork: Fork, taken: bool, node: Node) -> Value:
        before = self.trace.turn(fork, taken)
        found = self.value(node)
        self.trace.path = before
        return found

    def switch(self, node: Node) -> Value:
        subject = self.value(node.child_by_field_id(field.value))
        for case in parts(node.child_by_field_id(field.body)):
            label = case.child_by_field_id(field.value)
            fork = self.trace.ask(builtins.operate(self.trace, "===", subject, self.value(label))) if label else Fork()
            before = self.trace.turn(fork)
            for statement in case.children_by_field_name("body"):
                if statement.type != "break_statement":
                    self.value(statement)
            self.trace.path = before
        return UNKNOWN

    def for_each(self, node: Node) -> Value:
        over, outer = self.value(node.child_by_field_id(field.right)), self.trace.scopes
        self.trace.scopes = (*outer, {})
        element = (
            self.trace.element(over)
            if node.child_by_field_id(field.operator).type == "of"
            else self.trace.opaque([over])
        )
        self.bind(node.child_by_field_id(field.left), element, self.trace.declare)
        self.branch(Fork(over=over), True, node.child_by_field_id(field.body))
        self.trace.scopes = outer
        return UNKNOWN

    def loop(self, node: Node) -> Value:
        self.value(node.child_by_field_id(field.initializer))
        condition = node.child_by_field_id(field.condition)
        before = self.trace.turn(Fork(over=self.counted_list(condition)))
        self.trace.settle(self.value(condition))
        self.value(node.child_by_field_id(field.body))
        self.value(node.child_by_field_id(field.increment))
        self.trace.path = before
        return UNKNOWN

    def counted_list(self, condition: Node) -> Value:
        """The list of `i < list.length`."""
        bound = (
            condition.child_by_field_id(field.right) if condition and condition.type == "binary_expression" else None
        )
        if (
            bound
            and bound.type == "member_expression"
            and self.text(bound.child_by_field_id(field.property)) == "length"
        ):
            return self.value(bound.child_by_field_id(field.object))
        return UNKNOWN

    def try_(self, node: Node) -> Value:
        handler, fork = node.child_by_field_id(field.handler), Fork()
        if handler is None:
            self.value(node.child_by_field_id(field.body))
        else:
            self.trace.catching += 1
            self.branch(fork, True, node.child_by_field_id(field.body))
            self.trace.catching -= 1
            outer = self.trace.scopes
            self.trace.scopes = (*outer, {})
            if caught := handler.child_by_field_id(field.parameter):
                self.bind(caught, UNKNOWN, self.trace.declare)
            self.branch(fork, False, handler.child_by_field_id(field.body))
            self.trace.scopes = outer
        self.value(node.child_by_field_id(field.finalizer))
        return UNKNOWN

    def return_(self, node: Node) -> Value:
        self.trace.give(value := self.last(node))
        return value

    def throw(self, node: Node) -> Value:
        self.trace.throw()
        return self.other(node)

    def skip(self, node: Node) -> Value:
        self.trace.skip()
        return UNKNOWN


class _QuotingWalk(_Walk):
    """Keeps the text of what it cannot translate."""

    def value(self, node: Node) -> Value:
        if node is None:
            return NOTHING
        found = RULE_OF[node.kind_id](self, node)
        if type(found) is Expr:
            if found.op == "opaque" and not found.source:
                return Expr("opaque", found.args, found.value, self.text(node))
        elif not found.source:
            found.source = self.text(node)
        return found


RULES: dict[str, Callable[[_Walk, Node], Value]] = {
    kind: rule
    for kinds, rule in {
        "true false null undefined comment html_comment": _Walk.constant,
        "regex": _Walk.pattern,
        "expression_statement parenthesized_expression await_expression sequence_expression": _Walk.last,
        "spread_element else_clause": _Walk.last,
        "number": _Walk.number,
        "string": _Walk.string,
        "template_string": _Walk.template,
        "identifier this import": _Walk.identifier,
        "member_expression": _Walk.member,
        "subscript_expression": _Walk.subscript,
        "call_expression new_expression": _Walk.call,
        "unary_expression": _Walk.unary,
        "binary_expression": _Walk.binary,
        "ternary_expression if_statement": _Walk.ternary,
        "object": _Walk.object,
        "array": _Walk.array,
        "arrow_function function_expression generator_function method_definition": _Walk.function,
        "function_declaration generator_function_declaration": _Walk.declared_function,
        "class_declaration": _Walk.declared_class,
        "import_statement": _Walk.import_,
        "assignment_expression": _Walk.assignment,
        "augmented_assignment_expression update_expression": _Walk.update,
        "lexical_declaration variable_declaration": _Walk.declaration,
        "statement_block": _Walk.block,
        "switch_statement": _Walk.switch,
        "for_in_statement": _Walk.for_each,
        "for_statement while_statement do_statement": _Walk.loop,
        "try_statement": _Walk.try_,
        "return_statement": _Walk.return_,
        "throw_statement": _Walk.throw,
        "continue_statement break_statement": _Walk.skip,
    }.items()
    for kind in kinds.split()
}
RULE_OF = defaultdict(lambda: _Walk.other, {id: RULES[kind] for id, kind in KINDS.items() if kind in RULES})
