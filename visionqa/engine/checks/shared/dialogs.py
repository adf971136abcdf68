"""New dialogs and notices, which cover the page on purpose, provided that the user can get rid of them."""

import re

from visionqa.engine.checks.base import Remark
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name
from visionqa.engine.measure.snapshot import Node

DISMISS = re.compile(
    r"^\s*[\u00d7\u2715-\u2717\u2573x]\s*$|close|dismiss|no,? thank|not now|later|got it|\bok(ay)?\b|continue|"
    r"cancel|skip|schließ|fermer|cerrar|chiudi|fechar|閉じる|关闭",
    re.I,
)
NOTICE_TOP = 0.7  # of the screen's height
TAKES_AWAY = re.compile(r"[^?]\.(remove|close)\(\)|display\s*=\s*.none|\.hidden\s*=\s*true")


def open_dialogs(scene: Scene) -> list[Node]:
    layers = [node for node in scene.nodes if node.layer == node.index and scene.twin(node) is None]
    modal = any(_fills_screen(node) for node in layers)
    return [
        node
        for node in layers
        if (modal or any(part.role in ("dialog", "alertdialog") for part in node.subtree()))
        and any(_dismisses(scene, part) for part in node.subtree())
        and (
            _fills_screen(node) is False
            or any(part.filled and _fills_screen(part) for part in node.subtree())
            or any(part.role == "dialog" for part in node.subtree())
        )
    ]


def belongs_to_dialog(scene: Scene, node: Node) -> bool:
    dialogs = scene.remember(open_dialogs)
    is_backdrop = node.layer >= 0 and scene.twin(node) is None and _fills_screen(node)
    return bool(dialogs) and (is_backdrop or any(dialog.contains(node) for dialog in dialogs))


def closable_notice(scene: Scene, cover: Node, covered: Node) -> Remark | None:
    """A notice at the foot of the screen hides only the end of a page that scrolls, until it is closed."""
    notice, screen = scene.page.node(cover.layer), scene.page.screen
    if not (notice and scene.before and scene.twin(notice) is None and notice.box.y >= screen.height * NOTICE_TOP):
        return None
    is_at_the_end = covered.layer < 0 and covered.box.y > screen.height
    if is_at_the_end and any(part.handler and _dismisses(scene, part) for part in notice.subtree()):
        return Remark("dialog", notice, f"A notice, {name(notice)}, covers the end of the page until it is closed.")
    return None


def is_veiled(scene: Scene, node: Node) -> bool:
    """Whether it lies under a dialog, whose backdrop dims the page on purpose."""
    dialogs = scene.remember(open_dialogs)
    return (
        bool(dialogs) and not any(dialog.contains(node) for dialog in dialogs) and scene.cause(node, paint=True) is None
    )


def _fills_screen(node: Node) -> bool:
    return node.page.screen.share_inside(node.box) > 0.8


def _dismisses(scene: Scene, node: Node) -> bool:
    if not (node.seen and (node.control or node.handler)) or node.index in scene.after.misses:
        return False
    if node.tag == "button" and node.handler and not node.submits and TAKES_AWAY.search(scene.applied.code.js):
        return True  # whatever it says, in whatever language
    return any(DISMISS.search(text) for text in (node.text, node.wording(), node.label, node.id, *node.classes))
