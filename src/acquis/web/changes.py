"""From a submitted form to the facade's call, made only if what the form showed still holds."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from acquis import AcquisError, Brain, InvalidInput, Receipt
from acquis.layout import INBOX
from acquis.results import Explanation
from acquis.triggers import Triggers
from acquis.web import fields, seals

Form = Mapping[str, str]


def change(brain: Brain, submitted: Form) -> Receipt:
    form = defaultdict(str, submitted)
    if form["action"] not in _ACTIONS:
        raise InvalidInput(f"action: {form['action']!r} is not one of this page's buttons.")
    return _ACTIONS[form["action"]](brain, form)


def _edit(brain: Brain, form: Form) -> Receipt:
    if not (retyped := fields.retyped(form)):
        return _said("Nothing was changed.")

    def overwrites_nothing_unread() -> None:
        now = fields.fields_of(_lesson(brain, form["id"]))
        for name, text in retyped.items():
            if name not in now or not (
                now[name] == text or fields.was_shown(form, name, now[name])
            ):
                raise fields.Outdated(
                    f"{form['id']} was edited elsewhere since this form was shown. The page now "
                    "shows that version, and the form still has yours: save again to replace it."
                )

    with brain.only_if(overwrites_nothing_unread):
        return brain.edit(form["id"], **fields.as_arguments(retyped))


def _approve(brain: Brain, form: Form) -> Receipt:
    if fields.retyped(form):
        raise AcquisError(
            "your edit is not saved, so the old text would be approved. Save it first, then read "
            "what approving would change."
        )
    with brain.only_if(lambda: _require(form, seals.approval(brain, _lesson(brain, form["id"])))):
        return _noted(brain.approve(form["id"]), f"{form['id']} is approved.")


def _withdraw(brain: Brain, form: Form) -> Receipt:
    def is_as_shown() -> None:
        _require(form, seals.Proposal(seals.seal_of(_lesson(brain, form["id"]))))

    with brain.only_if(is_as_shown):
        return brain.withdraw(form["id"], reason=form["reason"])


def _merge(brain: Brain, form: Form) -> Receipt:
    def is_as_shown() -> None:
        old, kept = (_lesson(brain, form[name]) for name in ("id", "into"))
        _require(form, seals.merger(brain, old, kept), "what this merge would do")

    with brain.only_if(is_as_shown):
        return brain.merge(form["id"], form["into"])


def _keep_apart(brain: Brain, form: Form) -> Receipt:
    def is_as_shown() -> None:
        seal = "".join(seals.seal_of(brain.why(form[name])) for name in ("id", "other"))
        _require(form, seals.Proposal(seal), "one of these lessons")

    with brain.only_if(is_as_shown):
        return brain.keep_apart(form["id"], form["other"])


def _promote(brain: Brain, form: Form) -> Receipt:
    with brain.only_if(lambda: _require(form, seals.promotion(brain), "the list of moves")):
        return _noted(brain.promote(), "The rules are applied to the whole brain.")


def _apply(brain: Brain, _: Form) -> Receipt:
    """A close of no report applies those that wait, and warns of each that cannot be."""
    warnings: list[str] = []
    Brain(brain.path, warn=warnings.append).close([])
    if stuck := [warning for warning in warnings if warning.startswith(INBOX)]:
        raise AcquisError(f"not every report could be applied. {stuck[0]}")
    return _said("The reports are applied, and none waits now.")


def _archive(brain: Brain, form: Form) -> Receipt:
    folder = form["agent"], form["project"]

    def is_still_idle() -> None:
        stale = {(it.agent, it.project): it.last_active for it in brain.audit().stale}
        if stale.get(folder) != form["last_active"]:
            raise AcquisError(f"{'/'.join(folder)} is in use again, so it was left where it is.")

    with brain.only_if(is_still_idle):
        return _said(f"Archived to {brain.archive(*folder)}.")


def _restore(brain: Brain, form: Form) -> Receipt:
    return _said(f"Restored to {brain.restore(form['agent'], form['project'])}.")


def _remember(brain: Brain, form: Form) -> Receipt:
    typed = fields.as_arguments(fields.sent(form))
    project = typed.get("project") or None
    triggers = {name: typed[name] for name in (*Triggers._fields, "block") if name in typed}
    return brain.remember(
        typed.get("lesson", ""), project=project, everywhere=not project, **triggers
    )


def _lesson(brain: Brain, exact_id: str) -> Explanation:
    """An id goes on leading somewhere after a merge, but to another lesson."""
    lesson = brain.why(exact_id)
    if lesson.exact_id != exact_id:
        raise AcquisError(
            f"{exact_id} now stands for {lesson.exact_id}, which is not what this form showed."
        )
    return lesson


def _require(form: Form, now: seals.Proposal, subject: str = "") -> None:
    if now.obstacle or now.seal != form["seal"]:
        changed = f"{subject or form['id']} has changed since it was shown. Read it again."
        raise fields.Outdated(now.obstacle or changed)


def _noted(receipt: Receipt, note: str) -> Receipt:
    return replace(receipt, notes=(note, *receipt.notes))


def _said(note: str) -> Receipt:
    return Receipt(notes=(note,))


_ACTIONS: dict[str, Callable[[Brain, Form], Receipt]] = {
    "edit": _edit,
    "approve": _approve,
    "withdraw": _withdraw,
    "merge": _merge,
    "keep apart": _keep_apart,
    "promote": _promote,
    "apply": _apply,
    "archive": _archive,
    "restore": _restore,
    "remember": _remember,
}
