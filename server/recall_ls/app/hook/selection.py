"""Weighs the memories against a step, and chooses which go with it, and in what form."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.hook.given import Given
from recall_ls.app.hook.rendering import Note, note_of, written_out
from recall_ls.app.hook.sight import Sight, Unit
from recall_ls.app.hook.situation import Fired, Steps, fired, guarding, moments
from recall_ls.app.recall.service import Recall
from recall_ls.core.assistants.events import Step, StepKind
from recall_ls.search.values import Judgement, Situation

MOST_MEMORIES = 3
MOST_WITH_TRIGGERS = 6
"""Those past the first three get a line each."""
FAIR, STRONG = 0.5, 0.7

_MODEL_SECONDS = 2
_MOST_CANDIDATES = 50
_HELD = "A guard in these notes held the command, so it has not run. If it is still right, make the same call again."


class Evidence(NamedTuple):
    steps: Steps
    judgement: Judgement
    fired: Mapping[int, Fired]
    close: Mapping[int, Sequence[float]] = {}
    """The memories that topic recall gives for the prompt, and how well their passages fit it."""


class Verdict(NamedTuple):
    unit: Unit
    score: float
    step: StepKind
    fired: Fired | None
    outcome: str
    note: Note | None = None
    is_repeat: bool = False


class Selection(NamedTuple):
    text: str = ""
    verdicts: Sequence[Verdict] = ()
    is_hold: bool = False
    was_weighed: bool = False

    @property
    def added(self) -> list[tuple[Verdict, Note]]:
        return [(one, one.note) for one in self.verdicts if one.note and not one.is_repeat]


def weigh(recall: Recall, sight: Sight, steps: Steps, cwd: Path) -> Evidence:
    """Only a prompt waits for the model."""
    close: dict[int, Sequence[float]] = {}
    if prompt := next((step for step in reversed(steps.new) if step.kind == "prompt"), None):
        found = recall.relevant(sight.memories, prompt.said, _MODEL_SECONDS * (prompt is steps.new[-1]))
        numbers = {place: number for number, place in enumerate(sight.entries, len(sight.topics))}
        close = {one.number: one.passages for one in found.topics} | {numbers[one[:2]]: () for one in found.entries}
    triggers = fired(sight, steps.new, cwd)
    situation = Situation(moments(sight, steps, cwd), triggers)
    return Evidence(steps, recall.judge(sight.groups, sight.subjects, situation), triggers, close)


def select(sight: Sight, evidence: Evidence, given: Given, runners_up: int = 0) -> Selection:
    """What was given before keeps its place among the three, or a repeated step would dig up ever weaker ones."""
    steps, judgement, triggers, close = evidence
    step, scores = steps.new[-1], judgement.scores
    # With neither a conversation nor triggers to go by, topic recall has the last word on a prompt.
    is_alone = step.kind == "prompt" and not steps.earlier and len(steps.new) == 1
    sure = {*triggers, *(number for number in close if is_alone and not sight.units[number].triggers)}
    passed = sure | {number for number, score in enumerate(scores) if score > FAIR}
    verdicts: list[Verdict] = []
    places, texts = MOST_MEMORIES, MOST_MEMORIES
    for number in sorted(passed, key=lambda number: (number not in sure, -scores[number]))[:_MOST_CANDIDATES]:
        unit, trigger = sight.units[number], triggers.get(number)
        verdict = Verdict(
            unit, scores[number], trigger.step if trigger else _cause(steps), trigger, sight.obstacle(unit)
        )
        is_full = sum(bool(one.note) for one in verdicts) >= MOST_WITH_TRIGGERS or (places <= 0 and not trigger)
        if verdict.outcome or is_full:
            verdicts.append(verdict._replace(outcome=verdict.outcome or f"not among the best {MOST_MEMORIES}"))
            continue
        fits = close.get(number) or judgement.passages(number)
        note = note_of(sight.memories, unit, fits, is_brief=number not in close and step.kind != "error")
        is_strong = bool(trigger) or number in close or scores[number] > STRONG or unit.entry is not None
        verdict = _form(
            verdict, note, given, may_quote=is_strong and texts > 0, is_asked=step.kind in ("prompt", "error")
        )
        # A prompt may repeat one that was cancelled with its memory, which no transcript shows yet.
        is_close = step.kind == "prompt" and (number in close or (trigger and trigger.step == "prompt"))
        verdicts.append(
            verdict._replace(note=note._replace(is_pointer=True)) if verdict.is_repeat and is_close else verdict
        )
        places, texts = places - 1, texts - bool((chosen := verdicts[-1].note) and not chosen.is_pointer)
    others = sorted(set(range(len(scores))) - passed, key=lambda number: -scores[number]) if runners_up else []
    verdicts += (
        Verdict(sight.units[n], scores[n], step.kind, None, "not clearly relevant") for n in others[:runners_up]
    )
    occasion = {"prompt": "prompt", "subagent": "task"}.get(step.kind, "step")
    text, notes = written_out([one.note for one in verdicts if one.note], occasion)
    for note in notes:
        given.add(note, is_prompted=step.kind == "prompt")
    return Selection(text, verdicts, was_weighed=True)


def hold(recall: Recall, sight: Sight, step: Step, given: Given) -> Selection:
    """The memories for which a command is refused. All of them come at once, so that it is refused only once."""
    verdicts: list[Verdict] = []
    for number, guard in guarding(sight, step.command).items():
        unit, query = sight.units[number], Steps([Step("command", command=guard.trigger.text)])
        judgement = recall.judge(sight.groups, sight.subjects, Situation(moments(sight, query, sight.top), [number]))
        note = note_of(sight.memories, unit, judgement.passages(number))
        if not sight.obstacle(unit) and not given.was_warned(note):
            note = note._replace(is_pointer=len(verdicts) >= MOST_MEMORIES)
            verdicts.append(Verdict(unit, judgement.scores[number], step.kind, guard, "holds the command once", note))
    notes = [one.note for one in verdicts if one.note]
    text, shown = written_out(notes[:MOST_WITH_TRIGGERS], "command", _HELD)
    for note in [*shown, *notes[MOST_WITH_TRIGGERS:]]:
        given.add(note, is_held=True)
    return Selection(text, verdicts, bool(text))


def _form(verdict: Verdict, note: Note, given: Given, *, may_quote: bool, is_asked: bool) -> Verdict:
    """Only a prompt or an error brings further passages of a memory."""
    if may_quote and (is_asked or not given.has_text(note)) and (news := given.news(note)):
        return verdict._replace(note=news, outcome="clearly relevant, so it is added")
    if given.has_name(note) or given.has_text(note):
        return verdict._replace(outcome="already given in this conversation", is_repeat=True)
    return verdict._replace(note=note._replace(is_pointer=True), outcome="may be relevant, so its path is added")


def _cause(steps: Steps) -> StepKind:
    return "compaction" if any(step.kind == "compaction" for step in steps.new) else steps.new[-1].kind
