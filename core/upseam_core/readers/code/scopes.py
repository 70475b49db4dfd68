"""Which variable a name stands for, and which of its assignments can reach a use. Worked out one name at a time."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from upseam_core.readers.code.model import (
    Class,
    Element,
    Function,
    Member,
    Name,
    Parameter,
    Same,
    Scalar,
    Text,
    This,
    call_of,
    fold,
)
from upseam_core.readers.code.tree import WORD, Binder, Node, Source

MAX_CANDIDATES = 8  # a variable with more possible values than this tells us nothing

# What stands inside one of these may not run.
BRANCHES = frozenset(
    {"block", "statement_block", "if_statement", "else_clause", "switch_case", "switch_default", "switch_section"}
)


class Binding(NamedTuple):
    target: Node
    kind: str
    scope: Node  # where it would declare the name
    value: Node | None
    type: Node | None
    offset: int  # where it takes effect


def binding_at(target: Node) -> Binding | None:
    """The assignment, declaration or parameter that this node is a target of."""
    grammar, node, path = target.source.grammar, target, []
    while node.parent and node.parent.type in grammar.patterns and node.field not in ("key", "right"):
        path.append(node)
        node = node.parent
    holder = node.parent
    binder = grammar.binders.get((holder.type, node.field)) if holder else None
    if holder is None or binder is None:
        return None
    if holder.parent and holder.parent.type == "initializer_expression":  # C#'s `new T { Name = x }`
        return None
    value = _value_of(node, holder, binder)
    for part in reversed(path):
        value = value and _part_of(value, part)
    scope = holder.scope if binder.value == "." else target.scope
    offset = value.end if value and binder.kind != "parameter" and value is not holder else target.end
    return Binding(target, binder.kind, scope, value, holder.get(binder.type), offset)


def _value_of(target: Node, holder: Node, binder: Binder) -> Node | None:
    value = holder.get(binder.value)
    if binder.kind == "loops":
        return value and value.meaning(Element(value))
    if binder.kind == "parameter":
        function = target.scope.expression
        parameters = function.parameters if isinstance(function, Function) else ()
        position = bisect_right(parameters, target.start, key=attrgetter("start")) - 1
        if parameters and isinstance(parameters[0].expression, This):
            position -= 1
        return target.meaning(Parameter(target.scope, position, target.text, holder.get(binder.type), value))
    if value and holder.type.endswith("_spec") and len(value.children) > 1 and value is not holder:
        return _part_of(value, target)  # Go's `const a, b = x, y`
    return value


def _part_of(value: Node, target: Node) -> Node:
    """What one target of a pattern takes from the whole value."""
    pattern = target.parent or target
    if pattern.type in ("as_pattern_target", "pair_pattern", "object_assignment_pattern", "assignment_pattern"):
        return value
    if pattern.type == "expression_list" and len(pattern.children) == 1:
        return value
    if pattern.type == "object_pattern":
        key = target.get("key") or target.get("left") or target
        return value.meaning(Member(value, key.meaning(Text(key.text, key.start))))
    return value.meaning(Member(value, target.meaning(Scalar("integer", str(target.position)))))


def bare(node: Node) -> Node:
    """The value inside any parentheses, casts and `await`s."""
    while isinstance(node.expression, Same):
        node.source.spend()
        node = node.expression.value
    return node


def dressed(node: Node) -> Node:
    """The outermost node that still has this value."""
    while node.parent and isinstance(outer := node.parent.expression, Same) and outer.value is node:
        node = node.parent
    return node


def member_above(node: Node) -> tuple[Node, str] | None:
    """The `node.key` around a node, and its key."""
    node = dressed(node)
    above = node.parent
    if above and isinstance(member := above.expression, Member) and member.owner is node:
        return above, key.value if isinstance(key := member.key.expression, Text) else ""
    return None


def reaching(bindings: list[Binding], use: Node) -> list[Binding]:
    """Those that may have given the use its value."""
    if len(bindings) > 1:
        end = bisect_right(bindings, use.start, key=attrgetter("offset"))
        for start in range(end - 1, max(end - MAX_CANDIDATES, 0) - 1, -1):
            if _always_runs_before(bindings[start].target, use):
                return bindings[start:end]
    return bindings


def _always_runs_before(target: Node, use: Node) -> bool:
    scopes = target.source.grammar.scopes
    stretch = next((above for above in target.ancestors() if above.type in BRANCHES | scopes), target.source.root)
    return stretch.holds(use.start) and function_around(target) is function_around(use)


def function_around(node: Node) -> Node:
    """The root, outside any function."""
    scope = node.scope
    while scope.parent and not isinstance(scope.expression, Function):
        node.source.spend()
        scope = scope.scope
    return scope


def class_around(node: Node) -> Node | None:
    return next((above for above in node.ancestors() if above.type in node.source.grammar.classes), None)


class Variable:
    def __init__(self) -> None:
        self._bindings: list[Binding] = []
        self._mentions: list[Node] = []
        self.type: Node | None = None

    def add(self, node: Node, binding: Binding | None) -> None:
        if binding is None:
            self._mentions.append(node)
            return
        self.type = self.type or binding.type
        empty = binding.value and bare(binding.value).expression
        if binding.value and not (isinstance(empty, Scalar) and empty.type in ("null", "")):
            self._bindings.append(binding)

    @property
    def first(self) -> Node | None:
        return self._bindings[0].value if self._bindings else None

    @cached_property
    def bindings(self) -> list[Binding]:
        """Those that give it a value, in order. One that is only declared holds an empty value of its type."""
        if not self._bindings and self.type:
            blank = self.type.meaning(call_of(self.type))
            return [Binding(self.type, "declares", self.type.scope, blank, self.type, self.type.end)]
        return sorted(self._bindings, key=attrgetter("offset"))

    @cached_property
    def writes(self) -> dict[tuple[str, ...], list[Binding]]:
        """Assignments such as `request.Params.Name = x`, by their folded keys."""
        writes = defaultdict(list)
        for mention in self._mentions:
            keys, binding = _write_through(mention)
            if binding:
                writes[keys].append(binding)
        return dict(writes)

    @cached_property
    def opened(self) -> set[tuple[str, ...]]:
        """The paths to parts that some code reaches into, and so may change."""
        paths = (_write_through(mention)[0] for mention in self._mentions)
        return {keys[:length] for keys in paths for length in range(1, min(len(keys), 4))}

    @cached_property
    def uses(self) -> list[Node]:
        return [mention for mention in self._mentions if _write_through(mention)[1] is None]

    @cached_property
    def uses_of(self) -> dict[Node, list[Node]]:
        """The uses that each binding may reach, by its target."""
        uses = defaultdict(list)
        for use in self.uses:
            if len(candidates := reaching(self.bindings, use)) <= MAX_CANDIDATES:
                for binding in candidates:
                    uses[binding.target].append(use)
        return uses


def _write_through(node: Node) -> tuple[tuple[str, ...], Binding | None]:
    keys = []
    while above := member_above(node):
        node = above[0]
        keys.append(fold(above[1]))
    return tuple(keys), binding_at(node) if keys else None


class Scopes:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._variables: dict[Node, Variable] = {}  # by each node that names one
        self._declared: dict[str, dict[Node, Variable]] = {}  # by name, then scope
        self._members_done: set[str] = set()

    def variable(self, node: Node) -> Variable | None:
        """The variable, constant, function or class member that a node names."""
        named = node.expression.key if isinstance(node.expression, Member) else node
        word = WORD.search(named.text) if named.type.endswith(("identifier", "_pattern", "_parameter")) else None
        if word is None:
            return None
        self._gather_names(word[0])
        self._gather_members(word[0])
        return self._variables.get(node)

    def _gather_names(self, name: str) -> None:
        if name in self._declared:
            return
        declared = self._declared[name] = {}
        found = [(node, binding_at(node)) for node in self._source.occurrences(name) if not node.children]
        found = [(node, binding) for node, binding in found if binding or isinstance(node.expression, Name)]
        outer = {binding.scope for _, binding in found if binding and binding.kind == "outer"}
        for _, binding in found:
            if binding and binding.kind != "assigns" and binding.scope not in outer:
                declared.setdefault(binding.scope, Variable())
        for node, binding in found:
            variable = self._visible(declared, binding.scope if binding else node.scope)
            if variable is None and binding:
                variable = declared[self._source.root] = Variable()
            if variable:
                self._variables[node] = variable
                variable.add(node, binding)

    def _visible(self, declared: dict[Node, Variable], scope: Node) -> Variable | None:
        grammar, innermost = self._source.grammar, scope
        while True:
            self._source.spend()
            if scope in declared and (scope is innermost or grammar.bare_members or scope.type not in grammar.classes):
                return declared[scope]
            if scope.parent is None:
                return None
            scope = scope.scope

    def _gather_members(self, name: str) -> None:
        if name in self._members_done:
            return
        self._members_done.add(name)
        for key in self._source.occurrences(name):
            node = key.parent
            member = node.expression if node and isinstance(key.expression, Text) else None
            owner = self._class_of(bare(member.owner)) if isinstance(member, Member) and member.key is key else None
            if node and owner:
                variable = self._variables[node] = self._declared[name].setdefault(owner, Variable())
                variable.add(node, binding_at(node))

    def _class_of(self, owner: Node, follow_type: bool = True) -> Node | None:
        """The class of this file behind `self`, behind a class's own name, or behind a variable of that type."""
        if isinstance(owner.expression, This):
            return class_around(owner)
        if not isinstance(owner.expression, Name):
            return None
        self._gather_names(owner.expression.name)
        variable = self._variables.get(owner)
        if variable and variable.first and isinstance(variable.first.expression, Class):
            return variable.first
        return self._class_of(bare(variable.type), False) if variable and variable.type and follow_type else None
