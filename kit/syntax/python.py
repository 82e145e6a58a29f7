"""Python programs, traced over their syntax trees."""

import ast
import warnings
from collections.abc import Sequence
from functools import reduce

from kit.model.expr import UNKNOWN, Expr, lit
from kit.model.program import Program
from kit.syntax import builtins
from kit.syntax.summary import UNREAD, traced
from kit.syntax.symbolic import BuiltObject, Either, Function, Name, Series, Value
from kit.syntax.trace import Dialect, Fork, Trace

OPERATORS: dict[type, str] = {ast.Eq: "===", ast.Is: "===", ast.NotEq: "!==", ast.IsNot: "!==", ast.In: "in"}
OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.And: "&&", ast.Or: "||"}
OPERATORS |= {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%"}
NOTHING = lit(None)


def _tree(text: str) -> ast.Module | None:
    """None if it does not parse. Platforms run code as a function's body, so it may return, and may be indented."""
    for attempt in (text, f"if True:\n{text}"):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(attempt)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def program(text: str, dialect: Dialect) -> Program:
    if (module := _tree(text)) is None:
        return UNREAD

    def follow(trace: Trace) -> bool:
        _Walk(trace).statements(module.body)
        return True

    return traced(dialect, len(text), follow)


class _Walk(ast.NodeVisitor):
    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    def value(self, node: ast.AST | None) -> Value:
        return NOTHING if node is None else self.visit(node) or UNKNOWN

    def generic_visit(self, node: ast.AST) -> Value:
        return self.trace.opaque([self.value(child) for child in ast.iter_child_nodes(node)])

    def visit_Constant(self, node: ast.Constant) -> Value:
        return lit(node.value) if isinstance(node.value, str | int | float | None) else UNKNOWN

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Value:
        return Expr("concat", tuple(self.trace.settle(self.value(part)) for part in node.values))

    def visit_FormattedValue(self, node: ast.FormattedValue | ast.Await | ast.Expr) -> Value:
        return self.value(node.value)

    visit_Await = visit_Expr = visit_FormattedValue

    def visit_Name(self, node: ast.Name) -> Value:
        return self.trace.variable(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        self.trace.names.add(node.attr)
        return self.trace.get(self.value(node.value), node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        base, key = self.value(node.value), self.value(node.slice)
        if isinstance(node.slice, ast.Slice):
            return builtins.method(self.trace, base, "slice", [key])
        return self.trace.index(base, key)

    def visit_Call(self, node: ast.Call) -> Value:
        args = [self.value(arg) for arg in node.args]
        if node.keywords:  # they follow the others, as one dictionary
            keys = [None if each.arg is None else ast.Constant(each.arg) for each in node.keywords]
            args.append(self.visit_Dict(ast.Dict(list(keys), [each.value for each in node.keywords])))
        if isinstance(node.func, ast.Attribute):
            self.trace.names.add(node.func.attr)
            return builtins.method(self.trace, self.value(node.func.value), node.func.attr, args)
        function = self.value(node.func)
        if isinstance(function, Name):
            self.trace.names.add(function.dotted)
        return builtins.call(self.trace, function, args)

    def operate(self, operator: ast.AST, left: Value, right: Value) -> Value:
        if isinstance(operator, ast.NotIn):
            return Expr("not", (self.trace.settle(self.operate(ast.In(), left, right)),))
        return builtins.operate(self.trace, OPERATORS.get(type(operator), type(operator).__name__), left, right)

    def visit_BinOp(self, node: ast.BinOp) -> Value:
        return self.operate(node.op, self.value(node.left), self.value(node.right))

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        return reduce(lambda left, right: self.operate(node.op, left, right), map(self.value, node.values))

    def visit_Compare(self, node: ast.Compare) -> Value:
        sides = [self.value(side) for side in (node.left, *node.comparators)]
        tests = map(self.operate, node.ops, sides, sides[1:])
        return reduce(lambda left, right: self.operate(ast.And(), left, right), tests)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Value:
        operand = self.trace.settle(self.value(node.operand))
        if isinstance(node.op, ast.USub) and operand.op == "lit" and type(operand.value) in (int, float):
            return lit(-operand.value)
        return Expr("not" if isinstance(node.op, ast.Not) else "opaque", (operand,))

    def visit_IfExp(self, node: ast.IfExp) -> Value:
        test = self.trace.ask(self.value(node.test)).test
        return Either(self.trace, (self.value(node.body), self.value(node.orelse)), "if", test)

    def visit_Dict(self, node: ast.Dict) -> Value:
        shape = BuiltObject()
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                shape.absorb(self.trace, self.value(value))
            else:
                self.trace.put(shape, self.value(key), self.value(value))
        return shape

    def visit_List(self, node: ast.List | ast.Tuple) -> Value:
        elements = [self.value(each) for each in node.elts if not isinstance(each, ast.Starred)]
        spreads = [self.value(each.value) for each in node.elts if isinstance(each, ast.Starred)]
        return builtins.spread(self.trace, elements, spreads) if spreads else Series(self.trace, elements)

    visit_Tuple = visit_List

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        outer, lists = self.trace.scopes, []
        self.trace.scopes = (*outer, {})
        for clause in node.generators:
            over = self.value(clause.iter)
            self.bind(clause.target, element := self.trace.element(over), fresh=True)
            for test in clause.ifs:
                over = builtins.sifted(self.trace, over, [element], self.value(test))
            lists.append(over)
        if isinstance(node, ast.DictComp):
            made: Value = self.trace.opaque([*lists, self.value(node.key), self.value(node.value)])
        else:
            over = self.trace.opaque(lists) if lists[1:] else lists[0]
            made = builtins.derived(self.trace, over, "map", [self.value(node.elt)])
        self.trace.scopes = outer
        return made

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def visit_Lambda(self, node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
        def run(args: Sequence[Value]) -> Value:
            for position, parameter in enumerate((*node.args.posonlyargs, *node.args.args)):
                self.trace.declare(parameter.arg, args[position] if position < len(args) else UNKNOWN)
            for parameter in filter(None, (*node.args.kwonlyargs, node.args.vararg, node.args.kwarg)):
                self.trace.declare(parameter.arg, UNKNOWN)
            if isinstance(node, ast.Lambda):
                return self.value(node.body)
            self.statements(node.body)
            return NOTHING

        self.trace.opaque([self.value(default) for default in (*node.args.defaults, *node.args.kw_defaults)])
        return Function(self.trace, sum(1 for _ in ast.walk(node)), run)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.trace.opaque([self.value(decorator) for decorator in node.decorator_list])
        self.trace.declare(node.name, self.visit_Lambda(node))

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.trace.declare(node.name, UNKNOWN)
        self.trace.opaque([self.value(each) for each in (*node.bases, *node.keywords, *node.decorator_list)])
        outer = self.trace.locals
        for statement in node.body:  # its names hide no others, even from its methods
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
                self.trace.opaque([self.value(decorator) for decorator in statement.decorator_list])
                self.visit_Lambda(statement)
            else:
                self.trace.locals = {}
                self.visit(statement)
        self.trace.locals = outer

    def visit_withitem(self, node: ast.withitem) -> None:
        value = self.value(node.context_expr)
        if node.optional_vars:
            self.bind(node.optional_vars, value)

    def bind(self, target: ast.expr, value: Value, fresh: bool = False) -> None:
        match target:
            case ast.Name(id=name):
                if isinstance(value, Expr) and value.op == "lit" and not name.isupper():
                    value = Expr("opaque", (value,))  # a later round of a loop may find it changed
                (self.trace.declare if fresh else self.trace.assign_local)(name, value)
            case ast.Attribute():
                self.trace.put(self.owner(target.value), lit(target.attr), value)
            case ast.Subscript():
                self.trace.put(self.owner(target.value), self.value(target.slice), value)
            case ast.Starred():
                self.bind(target.value, self.trace.opaque([value]), fresh)
            case ast.Tuple() | ast.List():
                for position, each in enumerate(target.elts):
                    self.bind(each, builtins.unpacked(self.trace, value, position), fresh)

    def owner(self, node: ast.expr) -> Value:
        return self.trace.changeable(node.id) if isinstance(node, ast.Name) else self.value(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.bind(target, value)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> Value:
        self.bind(node.target, value := self.value(node.value))
        return value

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.bind(node.target, self.operate(node.op, self.value(node.target), self.value(node.value)))

    def visit_Delete(self, node: ast.Delete) -> None:
        self.trace.changed_unseen = True
        self.generic_visit(node)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            self.trace.declare(name, self.trace.imported(alias.name, alias.name if alias.asname else name))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            self.trace.declare(alias.asname or alias.name, self.trace.imported(f"{node.module or ''}.{alias.name}"))

    def statements(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            self.visit(statement)

    def branch(self, fork: Fork, taken: bool, body: Sequence[ast.stmt]) -> None:
        before = self.trace.turn(fork, taken)
        self.statements(body)
        self.trace.path = before

    def visit_If(self, node: ast.If) -> None:
        fork = self.trace.ask(self.value(node.test))
        self.branch(fork, True, node.body)
        self.branch(fork, False, node.orelse)

    def visit_match_case(self, node: ast.match_case) -> None:
        self.branch(Fork(self.trace.settle(self.value(node.guard)) if node.guard else UNKNOWN), True, node.body)

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        over = self.value(node.iter)
        self.bind(node.target, self.trace.element(over), fresh=True)
        self.branch(Fork(over=over), True, node.body)
        self.branch(Fork(), True, node.orelse)

    visit_AsyncFor = visit_For

    def visit_While(self, node: ast.While) -> None:
        self.trace.settle(self.value(node.test))
        self.branch(Fork(over=UNKNOWN), True, [*node.body, *node.orelse])

    def visit_Try(self, node: ast.Try) -> None:
        fork, catching = Fork(), self.trace.catching
        self.trace.catching += len(node.handlers)
        self.branch(fork, True, node.body)
        self.trace.catching = catching
        self.branch(fork, True, node.orelse)
        for handler in node.handlers:
            self.value(handler.type)
            if handler.name:
                self.trace.declare(handler.name, UNKNOWN)
            self.branch(fork, False, handler.body)
        self.statements(node.finalbody)

    def visit_Return(self, node: ast.Return) -> None:
        self.trace.give(self.value(node.value))

    def visit_Raise(self, node: ast.Raise) -> None:
        self.trace.throw()
        self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> None:
        self.branch(self.trace.ask(self.value(node.test)), False, [ast.Raise(node.msg, None)])

    def visit_Continue(self, node: ast.Continue | ast.Break) -> None:
        self.trace.skip()

    visit_Break = visit_Continue
