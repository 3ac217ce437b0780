"""The expert: one planner that names the right next actions for any goal, from any state."""

from backtrack_agent.phone.contents import body_items, open_entry
from backtrack_agent.phone.kit import effects as fx
from backtrack_agent.phone.kit import prompts
from backtrack_agent.phone.kit.screens import App
from backtrack_agent.phone.kit.widgets import Button, Option
from backtrack_agent.phone.state import Entry, State
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks.audit import Audit, is_ordered
from backtrack_agent.phone.tasks.gestures import BACK, Gestures
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Read, Step, Survey, app_of, form_of, table_of
from backtrack_agent.phone.tasks.routes import Leave, Move, Route, Router, Touch
from backtrack_agent.screen.actions import Action, Finish, Key, OpenApp, Wait


def right_actions(phone: Phone, goal: Goal, verdict: Audit) -> list[Action]:
    """The right next actions, the expert's own choice first. Empty if the task has become impossible."""
    state = phone.state
    if verdict.lost:
        return []
    steps = _ready_steps(goal, verdict, state)
    outstanding = (*verdict.repairs, *(step for rest in verdict.left for step in rest))
    changes = [step for step in outstanding if isinstance(step, Change)]
    routes: list[tuple[App, Route]] = []
    for step in steps:
        app = app_of(table_of(step))
        route = Router(app, state.store, changes, goal.text).route(step, _screens_of(app, state))
        if route is None:
            return []
        routes.append((app, route))
    survey = None if routes else goal.survey
    if survey:
        routes.append(_route_to_look(survey, state))
    if phone.loading and (routes or goal.answer):
        return [Wait()]
    if not routes:
        return [Finish(goal.answer)]
    gestures = Gestures(phone)
    here = [route for app, route in routes if app is state.app]
    if state.popup:
        actions = _dismiss(state, gestures)
    elif here and survey:
        actions = _look(survey, state, here[0], gestures)
    elif here:
        actions = _undo_offered(state, changes, gestures) + _advance(state, here, gestures)
    else:
        actions = _switch_app(state, [app for app, _ in routes], gestures)
    return list(dict.fromkeys(actions))


def _ready_steps(goal: Goal, verdict: Audit, state: State) -> list[Step]:
    """What can be worked on now, in any order."""
    ready = list(verdict.repairs)
    for step, left in zip(goal.steps, verdict.left, strict=True):
        # What cannot be taken back waits until all else is right.
        if not (ready and isinstance(step, Create) and form_of(step.table).irreversible):
            ready += left
        if left and is_ordered(goal):
            break
    # A question is answered with its page on screen, even if that page was open before.
    last, top = goal.steps[-1] if goal.answer is not None else None, state.top
    if not ready and isinstance(last, Read) and (top is None or Read(top.screen.name, top.ref) != last):
        return [last]
    return ready


def _route_to_look(survey: Survey, state: State) -> tuple[App, Route]:
    """The way that the survey's step would take if its record were there. A changed draft is dropped first."""
    step, store = survey.step, state.store
    if survey.absent:
        store = {**store, step.ref.table: {**store[step.ref.table], step.ref.id: survey.absent}}
    app = app_of(step.ref.table)
    router, screens = Router(app, store, [step] if isinstance(step, Change) else [], ""), _screens_of(app, state)
    route = Route(1, router.leave(screens[-1])) if screens[-1].dirty else router.route(step, screens)
    assert route
    return app, route


def _look(survey: Survey, state: State, route: Route, gestures: Gestures) -> list[Action]:
    """Go on until the page shows that the goal is met or impossible, and then say so."""
    step, top, ending = survey.step, state.top, Finish(gave_up=survey.impossible)
    assert top
    touches = [move for move in route.moves if isinstance(move, Touch)]
    if top.screen.prompt:
        shows_options = route.distance == 0 and isinstance(step, Change) and top.screen.name == step.key
        return [ending] if shows_options else _advance(state, [route], gestures)
    if rows := [touch for touch in touches if survey.absent and touch.press.ref == step.ref]:
        # A later tab lists only some of the records.
        row = min(rows, key=lambda touch: touch.tab or 0)
        assert row.item
        return gestures.of(row) if row.tab != top.tab else gestures.seeking(row.item) or [ending]
    is_in_view = not survey.impossible and route.distance == 0 and any(map(gestures.reaching, touches))
    return [ending] if is_in_view else _advance(state, [route], gestures)


def _screens_of(app: App, state: State) -> list[Entry]:
    """The app's back stack as it is or would start, without a prompt that lies on top."""
    stack = state.stacks.get(app.package) or (open_entry(app, app.screens[0], None, state.store),)
    return [entry for entry in stack if not entry.screen.prompt]


def _advance(state: State, routes: list[Route], gestures: Gestures) -> list[Action]:
    nearest = min(route.distance for route in routes)
    moves = [move for route in routes if route.distance == nearest for move in route.moves]
    if (top := state.top) and top.screen.prompt:
        moves = [_answer_prompt(top, state, moves)]
    # Of several controls, use those in view before looking for the others.
    moves.sort(key=lambda move: isinstance(move, Touch) and not gestures.reaching(move))
    actions = [action for move in moves for action in gestures.of(move)]
    return [action for action in actions if not isinstance(action, Wait)] or actions


def _answer_prompt(prompt: Entry, state: State, underneath: list[Move]) -> Move:
    """The answer that fits what should happen next on the screen under the prompt."""
    touches = [move for move in underneath if isinstance(move, Touch)]
    if prompt.screen.prompt == "discard" and Leave() in underneath:
        return Touch(fx.Press(prompts.DISCARD, prompt.ref))
    if prompt.screen.prompt == "confirm" and any(fx.Save() in touch.press.effects for touch in touches):
        return Touch(fx.Press(prompts.CONFIRM, prompt.ref))
    for touch in touches:
        effect = touch.press.effects[0]
        if prompt.screen.prompt == "choice" and isinstance(effect, fx.Pick) and effect.key == prompt.screen.name:
            for item in body_items(prompt, state.store):
                if isinstance(option := item.widget, Option) and option.label == touch.value:
                    button = prompt.screen.footer[-1]
                    if option.checked and isinstance(button, Button):
                        return Touch(fx.Press(button.do, prompt.ref))
                    return Touch(fx.Press(option.do, prompt.ref), item)
    return Leave()


def _undo_offered(state: State, changes: list[Change], gestures: Gestures) -> list[Action]:
    undo = state.snackbar.undo if state.snackbar else None
    if undo and any(change.ref == undo.ref and fx.Set(change.key, change.value) in undo.effects for change in changes):
        return gestures.reaching(Touch(undo))
    return []


def _dismiss(state: State, gestures: Gestures) -> list[Action]:
    """The pop-up's first button, which is the one that declines."""
    actions = gestures.first_button()
    return [*actions, BACK] if state.popup and state.popup.screen.cancelable else actions


def _switch_app(state: State, apps: list[App], gestures: Gestures) -> list[Action]:
    opening: list[Action] = [OpenApp(app.label) for app in apps]
    if state.app is None:
        icons = (Touch(fx.Press((fx.Launch(app.package),))) for app in apps)
        return [*(action for icon in icons for action in gestures.reaching(icon)), *opening]
    return [*opening, Key("home"), *([BACK] if len(state.stack) == 1 else [])]
