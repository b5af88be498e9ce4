"""Weighs the memories against a step, and chooses which go with it, and in what form."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.hook.given import Given
from recall_ls.app.hook.rendering import MOST_CHARACTERS, Note, note_of, written_out
from recall_ls.app.hook.sight import Sight, Unit
from recall_ls.app.hook.situation import Fired, Steps, fired, moments
from recall_ls.app.recall.service import Recall
from recall_ls.core.assistants.events import Step, StepKind
from recall_ls.core.markdown.header.triggers import Trigger
from recall_ls.search.values import Judgement, Situation

MOST_MEMORIES = 3
MOST_WITH_TRIGGERS = 6
"""Those past the first three get a line each."""
FAIR, STRONG = 0.5, 0.7

_MODEL_SECONDS = 2
_MOST_CANDIDATES = 50
_MATTERS = 0.6
"""A passage matters to a prompt or an error if it scores this share of the topic's best."""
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
    mode: str = ""
    """In which the memories were weighed, if they were."""

    @property
    def added(self) -> list[tuple[Verdict, Note]]:
        return [(one, one.note) for one in self.verdicts if one.note and not one.is_repeat]


def weigh(recall: Recall, sight: Sight, steps: Steps, cwd: Path) -> Evidence:
    """Only a prompt waits for the model."""
    close: dict[int, Sequence[float]] = {}
    if prompt := next((step for step in reversed(steps.new) if step.kind == "prompt"), None):
        found = recall.relevant(sight.memories, prompt.said, _MODEL_SECONDS * (prompt is steps.new[-1]))
        close = {one.number: one.passages for one in found.topics} | {
            sight.numbers[one[:2]]: () for one in found.entries
        }
    triggers = fired(sight, sight.triggers, steps.new, cwd)
    situation = Situation(moments(sight, steps, cwd), triggers)
    return Evidence(steps, recall.judge(sight.groups, sight.subjects, situation), triggers, close)


def select(sight: Sight, evidence: Evidence, given: Given, runners_up: int = 0) -> Selection:
    """What was given before keeps its place among the three, or a repeated step would dig up ever weaker ones."""
    kind, scores = evidence.steps.new[-1].kind, evidence.judgement.scores
    passed, verdicts = _passed(sight, evidence, given), list[Verdict]()
    taken = 0
    for number in passed[:_MOST_CANDIDATES]:
        trigger, notes = evidence.fired.get(number), [one.note for one in verdicts if one.note]
        is_full = len(notes) >= MOST_WITH_TRIGGERS or (taken >= MOST_MEMORIES and not trigger)
        unit, cause = sight.units[number], trigger.step if trigger else _cause(evidence.steps)
        obstacle = f"not among the best {MOST_MEMORIES}" if is_full else sight.obstacle(unit)
        verdicts.append(Verdict(unit, scores[number], cause, trigger, obstacle))
        if not obstacle:
            has_room = sum(not note.is_pointer for note in notes) < MOST_MEMORIES
            verdicts[-1] = _formed(verdicts[-1], number, sight, evidence, given, has_room=has_room)
            taken += 1
    others = nlargest(runners_up, set(range(len(scores))) - set(passed), scores.__getitem__) if runners_up else []
    verdicts += (Verdict(sight.units[number], scores[number], kind, None, "not clearly relevant") for number in others)
    occasion = {"prompt": "prompt", "subagent": "task"}.get(kind, "step")
    text, notes = written_out([one.note for one in verdicts if one.note], occasion)
    for note in notes:
        given.add(note)
    given.add_judged(evidence.steps.new)
    return Selection(text, verdicts, mode=evidence.judgement.mode)


def _passed(sight: Sight, evidence: Evidence, given: Given) -> list[int]:
    """The best first. With neither a conversation nor triggers to go by, topic recall has the last word on a prompt."""
    steps, judgement, triggers, close = evidence
    alone = (number for number in close if not (steps.earlier or sight.units[number].triggers))
    again = (number for number in close if given.has_name(sight.units[number]))
    sure, scores = {*triggers, *alone}, judgement.scores
    passed = {*sure, *again, *(number for number, score in enumerate(scores) if score > FAIR)}
    return sorted(passed, key=lambda number: (number not in sure, -scores[number]))


def _formed(
    verdict: Verdict, number: int, sight: Sight, evidence: Evidence, given: Given, *, has_room: bool
) -> Verdict:
    """With its text, a line or nothing. Only a prompt or an error brings further passages of a memory."""
    kind, is_close = evidence.steps.new[-1].kind, number in evidence.close
    fits = evidence.close.get(number) or evidence.judgement.passages(number)
    note = note_of(sight, verdict.unit, fits, share=_MATTERS if is_close or kind == "error" else None)
    is_strong = verdict.fired or is_close or verdict.score > STRONG or verdict.unit.entry is not None
    if (
        is_strong
        and has_room
        and (kind in ("prompt", "error") or not given.has_text(note))
        and (news := given.news(note))
    ):
        return verdict._replace(note=news, outcome="clearly relevant, so it is added")
    pointer = note._replace(is_pointer=True)
    if not (given.has_name(note.unit) or given.has_text(note)):
        return verdict._replace(note=pointer, outcome="may be relevant, so its path is added")
    # A prompt may repeat one that was cancelled with its memory, which no transcript shows yet.
    is_due = kind == "prompt" and (is_close or (verdict.fired and verdict.step == "prompt"))
    return verdict._replace(
        note=pointer if is_due else None, outcome="already given in this conversation", is_repeat=True
    )


def hold(recall: Recall, sight: Sight, guards: Mapping[int, Sequence[Trigger]], given: Given) -> Selection:
    """The memories for which a command is refused. All of them come at once, so that it is refused only once."""
    verdicts: list[Verdict] = []
    for number, triggers in guards.items():
        unit, query = sight.units[number], Steps([Step("command", command=triggers[0].text)])
        if sight.obstacle(unit) or not given.hold(unit, triggers):
            continue
        judgement = recall.judge(sight.groups, sight.subjects, Situation(moments(sight, query, sight.top), [number]))
        # The warning need not repeat the command's words, so all that fits is shown.
        note = note_of(sight, unit, judgement.passages(number), share=0)
        if not given.has_read(*written_out([note], "command", _HELD, MOST_CHARACTERS)):
            note, guard = note._replace(is_pointer=len(verdicts) >= MOST_MEMORIES), Fired(triggers[0], "command")
            verdicts.append(Verdict(unit, judgement.scores[number], "command", guard, "holds the command once", note))
    del verdicts[MOST_WITH_TRIGGERS:]
    text, notes = written_out([one.note for one in verdicts if one.note], "command", _HELD, MOST_CHARACTERS)
    for note in notes:
        given.add(note)
    return Selection(text, verdicts, bool(text))


def _cause(steps: Steps) -> StepKind:
    return "compaction" if any(step.kind == "compaction" for step in steps.new) else steps.new[-1].kind
