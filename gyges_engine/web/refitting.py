"""Putting a study under other rules."""

from gyges_engine.errors import IllegalMoveError
from gyges_engine.records import Node
from gyges_engine.web.schema import Json, NodeFields, StudyFields
from gyges_engine.web.studies import Study, main_line


class Refitted(StudyFields):
    set_aside: bool = False
    """A variation that the rules forbid becomes a comment, and is no reason to refuse them."""


def refit(question: Refitted) -> Json:
    """The study under its new rules. A move whose chosen bounces they forbid takes other ones."""
    root, *others = question.nodes
    game = {node.id for node in main_line(question)}
    played: dict[int | None, Node] = {root.id: Node(question.start_position())}
    kept: dict[int | None, NodeFields] = {root.id: root}
    asides: list[list[NodeFields]] = []
    aside_of: dict[int | None, list[NodeFields]] = {}
    for node in others:
        if node.parent in aside_of:
            aside_of[node.id] = aside_of[node.parent]
            aside_of[node.id].append(node)
            continue
        try:
            kept[node.id] = node
            if node.parent in played:  # Otherwise `Study.read` names the fault.
                played[node.id], kept[node.id] = _play(played[node.parent], node)
        except IllegalMoveError:
            if node.id in game or not question.set_aside:
                raise
            aside_of[node.id] = [kept.pop(node.id)]
            asides.append(aside_of[node.id])
    for line in asides:
        parent = kept[line[0].parent]
        comment = f"{parent.comment} Not legal under {question.rules}: {_in_words(line)}".strip()
        kept[parent.id] = parent.model_copy(update={"comment": comment})
    fitting = question.model_copy(update={"nodes": list(kept.values())})
    return Study.read(fitting).fields(explained=True)


def _play(parent: Node, node: NodeFields) -> tuple[Node, NodeFields]:
    try:
        return parent.append(node.written or node.move), node
    except IllegalMoveError:
        return parent.append(node.move), node.model_copy(update={"written": ""})


def _in_words(nodes: list[NodeFields]) -> str:
    moves = {node.id: node.move for node in nodes}
    words: list[str] = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        if before and node.parent in moves and node.parent != before.id:
            words.append(f"or, after {moves[node.parent]},")
        remark = f"{node.starting_comment} {node.comment}".strip()
        words.append(f"{node.move} ({remark})" if remark else node.move)
    return " ".join(words)
