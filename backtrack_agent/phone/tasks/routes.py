"""Finds the way to a step by reading an app's declarations: which control to use next, on which tab."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from backtrack_agent.phone.contents import Item, body_items, fixed_items, open_entry
from backtrack_agent.phone.kit import effects as fx
from backtrack_agent.phone.kit.data import Record, Ref, Store, Value
from backtrack_agent.phone.kit.screens import App
from backtrack_agent.phone.kit.widgets import Button, Choice, Field, Option, Row, Stepper
from backtrack_agent.phone.state import Entry
from backtrack_agent.phone.tasks.goals import Change, Create, Read, Remove, Step, table_of


@dataclass(frozen=True)
class Touch:
    """Use a control of the screen in front."""

    press: fx.Press
    item: Item | None = None
    tab: int | None = None
    held: bool = False
    value: Value | None = None
    """What to type into a field, or to pick in a choice's dialog."""


@dataclass(frozen=True)
class Leave:
    """Go back from the screen in front."""


Move = Touch | Leave
Control = tuple[Item, int]
"""An item and the tab that it is on."""


@dataclass(frozen=True)
class Route:
    """How many screens away a step is, and the equally good ways to begin."""

    distance: int
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Router:
    """Plans within one app."""

    app: App
    store: Store
    changes: Sequence[Change]
    """All that are outstanding, since one form can make several."""
    goal_text: str

    def route(self, step: Step, stack: Sequence[Entry]) -> Route | None:
        """The shortest route from a back stack, or None if no screen can do the step."""
        best = self._forward(step, stack[-1])
        for pops, entry in enumerate(reversed(stack[:-1]), start=1):
            if best and best.distance < pops:
                break
            if (onward := self._forward(step, entry)) is None:
                continue
            distance = pops + onward.distance
            if best is None or distance < best.distance:
                best = Route(distance, self.leave(stack[-1]))
            elif distance == best.distance:
                best = Route(distance, best.moves + self.leave(stack[-1]))
        return best

    def _forward(self, step: Step, start: Entry) -> Route | None:
        """Breadth first through the screens that open from `start`."""
        level: list[tuple[Entry, tuple[Move, ...]]] = [(start, ())]
        seen = {(start.screen.name, start.ref)}
        distance = 0
        while level:
            arrived: list[Move] | None = None
            onward: dict[tuple[str, Ref], tuple[Entry, tuple[Move, ...]]] = {}
            for entry, first in level:
                controls = self._controls(entry)
                if (moves := self._moves_at(step, entry, controls)) is not None:
                    arrived = [*(arrived or ()), *(first or moves)]
                for name, touch in _links(step, entry, controls):
                    opened = open_entry(self.app, self.app.screen(name), touch.press.ref, self.store)
                    if (key := (name, opened.ref)) not in seen:
                        known = onward[key][1] if key in onward else ()
                        onward[key] = (opened, known + (first or (touch,)))
            if arrived is not None:
                return Route(distance, tuple(arrived))
            seen.update(onward)
            level, distance = list(onward.values()), distance + 1
        return None

    def _controls(self, entry: Entry) -> list[Control]:
        """The controls on every tab, the present one first, whatever is being searched for."""
        controls = []
        for tab in sorted(range(len(entry.screen.tabs) or 1), key=lambda tab: tab != entry.tab):
            shown = replace(entry, tab=tab, search="") if tab != entry.tab or entry.search else entry
            items = body_items(shown, self.store) + fixed_items(shown, self.store)
            if tab != entry.tab:
                items = [item for item in items if item.widget not in entry.screen.actions]
            controls += [(item, tab) for item in items]
        return controls

    def _moves_at(self, step: Step, entry: Entry, controls: list[Control]) -> list[Move] | None:
        """How to do the step on this very screen, or None if it cannot be done here."""
        form = entry.screen.form
        match step:
            case Read():
                return [] if (entry.screen.name, entry.ref) == (step.screen, step.ref) else None
            case Remove():
                return list(_doing(fx.Delete(), step.ref, controls)) or None
            case Create() if form and form.creates == step.table:
                target = {**entry.opened_with, **step.values}
                preset = (key for key, value in target.items() if entry.draft[key] != value)
                if all(self._setters(Change(entry.ref, key, target[key]), controls) for key in preset):
                    return self._fill(entry, target, controls) or _submit(entry, controls)
            case Change() if form is None:
                return self._setters(step, controls) or None
            case Change() if form and not form.creates and entry.ref == step.ref and self._setters(step, controls):
                target = {**entry.opened_with, **{c.key: c.value for c in self.changes if c.ref == step.ref}}
                return self._fill(entry, target, controls) or _submit(entry, controls)
        return None

    def leave(self, top: Entry) -> tuple[Move, ...]:
        """Back would save this form, so its draft is put right first."""
        if top.screen.form and top.screen.form.on_back == "save" and top.dirty:
            return tuple(self._fill(top, top.opened_with, self._controls(top)))
        return (Leave(),)

    def _fill(self, entry: Entry, target: Record, controls: list[Control]) -> list[Move]:
        """A move for each value of the draft that is not yet right, from the top of the form down."""
        wrong = [Change(entry.ref, key, value) for key, value in target.items() if entry.draft[key] != value]
        return [move for control in controls for change in wrong for move in self._setters(change, [control])]

    def _setters(self, change: Change, controls: list[Control]) -> list[Move]:
        moves: list[Move] = []
        for item, tab in controls:
            if item.ref == change.ref and (effects := self._effects_for(change, item)):
                moves.append(Touch(fx.Press(effects, item.ref), item, tab, value=change.value))
        return moves

    def _effects_for(self, change: Change, item: Item) -> fx.Effects:
        """What pressing this item would have to do to bring the change about or nearer, if it can."""
        key, value = change.key, change.value
        match widget := item.widget:
            case Row(toggle=toggle) if toggle and toggle.key == key:
                return (fx.Set(key, value),)
            case Row() | Button() | Option():
                adds = fx.Add(key) in widget.do and int(value) > int(item.scope[key])
                return widget.do if adds or fx.Set(key, value) in widget.do else ()
            case Choice() if widget.key == key:
                return (fx.Pick(key, item.scope[key]),)
            case Stepper() if widget.key == key:
                now = int(item.scope[key])
                direction = 1 if int(value) > now else -1
                if widget.wraps and abs(int(value) - now) * 2 > widget.high - widget.low + widget.step:
                    direction = -direction
                return (fx.Set(key, widget.moved(now, direction)),)
            # An overwritten password was never on screen, so nobody could put it back.
            case Field() if widget.key == key and (widget.kind != "password" or str(value) in self.goal_text):
                return (fx.Focus(key),)
        return ()


def _links(step: Step, entry: Entry, controls: list[Control]) -> Iterator[tuple[str, Touch]]:
    """The screens that these controls open, but not those of other records of the step's own table."""
    wanted = None if isinstance(step, Create) else step.ref
    for item, tab in controls:
        widget = item.widget
        other_record = item.ref.table == table_of(step) and item.ref not in (wanted, entry.ref)
        if other_record or not isinstance(widget, Row | Button):
            continue
        for held, effects in enumerate((widget.do, widget.hold if isinstance(widget, Row) else ())):
            if effects and isinstance(go := effects[-1], fx.Go):
                yield go.screen, Touch(fx.Press(effects, item.ref), item, tab, bool(held))


def _doing(effect: fx.Effect, ref: Ref, controls: list[Control]) -> Iterator[Move]:
    for item, tab in controls:
        widget = item.widget
        effects = widget.send if isinstance(widget, Field) else widget.do if isinstance(widget, Row | Button) else ()
        if item.ref == ref and effect in effects:
            yield Touch(fx.Press(effects, ref), item, tab)


def _submit(entry: Entry, controls: list[Control]) -> list[Move]:
    """The form's own button, or Back where that is what saves it."""
    return list(_doing(fx.Save(), entry.ref, controls)) or [Leave()]
