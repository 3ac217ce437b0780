"""How presses, keys and text change the state: the framework that all apps run on."""

from dataclasses import replace

from backtrack_agent.phone.contents import Item, body_items, fixed_items, open_entry
from backtrack_agent.phone.kit import effects as fx
from backtrack_agent.phone.kit.data import Record, Ref, Value, fill, format_phone
from backtrack_agent.phone.kit.prompts import choice_dialog, question_dialog
from backtrack_agent.phone.kit.screens import App, Question, Screen
from backtrack_agent.phone.kit.widgets import SEARCH, Choice, Field
from backtrack_agent.phone.state import Entry, Irreversible, Snackbar, State

SNACKBAR_SECONDS = 6.0


class AppRuntime:
    """Applies input to the app in front. Made afresh for each input."""

    def __init__(self, state: State, app: App, now: float, log: list[Irreversible]) -> None:
        self._state, self._app, self._now, self._log = state, app, now, log

    @property
    def top(self) -> Entry:
        """The screen in front."""
        return self._state.stacks[self._app.package][-1]

    def update(self, entry: Entry) -> None:
        """Replace the screen in front."""
        self._state.stacks[self._app.package] = (*self._stack[:-1], entry)

    def resume(self) -> None:
        """Bring the app to the front, starting it if it is not running."""
        self._state.app = self._app
        if not self._stack:
            self._open(self._app.screens[0], None)

    def apply(self, effect: fx.Effect, ref: Ref) -> None:
        """Carry out one effect on the record that was pressed."""
        match effect:
            case fx.Go(name):
                self._open(self._app.screen(name), ref)
            case fx.Close():
                self._pop()
            case fx.Up():
                self.back()
            case fx.Set(key, value):
                self._write(ref, key, value)
            case fx.Add(key):
                self._write(ref, key, int(self._state.store[ref.table][ref.id][key]) + 1)
            case fx.SelectTab(index):
                self._select_tab(index)
            case fx.Focus(key):
                self.update(replace(self.top, focus=key))
                self._state.keyboard = True
            case fx.Pick(key, marked):
                self._pick(key, marked)
            case fx.Save(confirmed):
                self._save(confirmed)
            case fx.Delete():
                self._delete(ref)
            case fx.Snack(text, undo):
                self._snack(text, fx.Press((undo, fx.HideSnack()), ref) if undo else None)
            case fx.HideSnack():
                self._state.snackbar = None

    def back(self) -> None:
        """Back, once the keyboard is out of the way."""
        top, form = self.top, self.top.screen.form
        self._state.keyboard = False
        if form and top.dirty and isinstance(form.on_back, Question):
            self._prompt(question_dialog(form.on_back, discards=True))
        elif form and top.dirty and form.on_back == "save":
            self._save(confirmed=True)
        elif top.tab and top.screen.tabs[0].icon and not top.screen.remembers_tab:
            self._select_tab(0)
        elif len(self._stack) > 1:
            self._pop()
        else:
            self._state.app = self._state.snackbar = None

    def focused(self) -> tuple[Field, str] | None:
        """The field that has the focus, and its text."""
        for field, item in self._fields():
            if field.key == self.top.focus:
                return field, str(item.scope[field.key])
        return None

    def set_text(self, field: Field, text: str) -> None:
        """Put text in a field, through the filter that its kind has."""
        if field.kind == "phone":
            text = format_phone(text)
        elif field.kind == "number":
            text = "".join(char for char in text if char in "0123456789.")
        elif field.kind != "long":
            text = text.replace("\n", " ")
        self._write(self.top.ref, field.key, text)

    def enter(self) -> None:
        """A new line in a long field; otherwise on to the next field, or done."""
        if (focused := self.focused()) is None:
            return
        field, text = focused
        fields = [each for each, _ in self._fields()]
        if field.kind == "long":
            self.set_text(field, text + "\n")
        elif field != fields[-1]:
            self.update(replace(self.top, focus=fields[fields.index(field) + 1].key))
        else:
            self._state.keyboard = False

    @property
    def _stack(self) -> tuple[Entry, ...]:
        return self._state.stacks.get(self._app.package, ())

    def _fields(self) -> list[tuple[Field, Item]]:
        items = body_items(self.top, self._state.store) + fixed_items(self.top, self._state.store)
        return [(item.widget, item) for item in items if isinstance(item.widget, Field)]

    def _restack(self, stack: tuple[Entry, ...]) -> None:
        self._state.stacks[self._app.package] = stack
        self._state.keyboard = False
        self._state.snackbar = None

    def _pop(self) -> None:
        self._restack(self._stack[:-1])

    def _open(self, screen: Screen, pressed: Ref | None) -> None:
        entry = open_entry(self._app, screen, pressed, self._state.store)
        tab = self._state.remembered_tabs.get((self._app.package, screen.name), 0)
        self._restack((*self._stack, replace(entry, tab=tab)))
        self._state.visited |= {(screen.name, entry.ref)}

    def _prompt(self, screen: Screen) -> None:
        # The dialog's wording may quote the draft underneath.
        self._restack((*self._stack, Entry(screen, self.top.ref, self.top.draft, self.top.draft)))

    def _select_tab(self, index: int) -> None:
        self.update(replace(self.top, tab=index, scroll=0, focus=""))
        self._state.keyboard = False
        if self.top.screen.remembers_tab:
            self._state.remembered_tabs[self._app.package, self.top.screen.name] = index

    def _pick(self, key: str, marked: Value) -> None:
        already_open = self.top.screen.prompt == "choice"
        owner = self._stack[-2] if already_open else self.top
        widgets = (item.widget for item in body_items(owner, self._state.store))
        choice = next(each for each in widgets if isinstance(each, Choice) and each.key == key)
        if already_open:
            self.update(replace(self.top, screen=choice_dialog(choice, marked)))
        else:
            self._prompt(choice_dialog(choice, marked))

    def _write(self, ref: Ref, key: str, value: Value) -> None:
        top = self.top
        if key == SEARCH:
            self.update(replace(top, search=str(value), scroll=0))
        elif ref == top.ref and key in top.draft:
            self.update(replace(top, draft={**top.draft, key: value}))
        else:
            table = self._state.store[ref.table]
            table[ref.id] = {**table[ref.id], key: value}

    def _save(self, confirmed: bool) -> None:
        top, form, store = self.top, self.top.screen.form, self._state.store
        if form is None:
            return
        missing = [key for key in form.required if not str(top.draft[key]).strip()]
        problem = f"The {missing[0]} can't be empty" if missing else ""
        if problem := problem or (form.problem(top.scope(store)) if form.problem else ""):
            self._state.keyboard = False
            self._snack(problem, None)
            return
        if form.confirm and not confirmed:
            self._prompt(question_dialog(form.confirm, discards=False))
            return
        ref = top.ref
        if form.creates:
            ref = Ref(form.creates, self._state.next_id)
            self._state.next_id += 1
        store[ref.table][ref.id] = top.draft
        if form.after:
            form.after(store, top.draft)
        if form.irreversible:
            description = _describe(ref, top.draft)
            self._log.append(Irreversible(form.irreversible, self._app.package, description))
        if form.stays:
            self.update(replace(top, draft=top.opened_with))
        else:
            self._pop()
        if form.done:
            self._snack(fill(form.done, top.scope(store)), None)

    def _delete(self, ref: Ref) -> None:
        record = self._state.store[ref.table].pop(ref.id)
        self._log.append(Irreversible("delete", self._app.package, _describe(ref, record)))
        self._restack(tuple(entry for entry in self._stack if entry.ref != ref))

    def _snack(self, text: str, undo: fx.Press | None) -> None:
        self._state.snackbar = Snackbar(text, undo, self._now + SNACKBAR_SECONDS)


def _describe(ref: Ref, record: Record) -> str:
    return f"{ref.table}: " + ", ".join(str(value) for value in list(record.values())[:2])
