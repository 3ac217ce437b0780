from dataclasses import replace

import pytest
from PIL import Image

from backtrack_agent import InputError, Page, ScriptedModel
from backtrack_agent.agent.roles import Proposal
from backtrack_agent.connection import connect_phone
from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.errors import ActionRefused, OutcomeUnknown
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.screen.actions import TypeText
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node
from tests.toy import SIZE, Toy, run_on

VALUE = "zq7Xv-91kTw"


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("value", "shown", "masked"),
    [
        (VALUE, f"Hi {VALUE}!", "Hi {{S}}!"),
        (VALUE, VALUE.upper(), "{{S}}"),
        (VALUE, "zq7Xv-91…", "[part of S]…"),
        ("9725550187", "Call (972) 555-0187", "Call {{S}}"),
        ("4111 2222 3333 4567", "4111222233334567", "{{S}}"),
        ("4111222233334567", "Card ending in 4567", "Card ending in [part of S]"),
        ("annabel@example.com", "anna***", "[part of S]***"),
        ('p"a\\ss#w0rd!', 'got "p\\"a\\\\ss#w0rd!"', "got {{S}}"),
        ("p@ss w/rd&1!", "?pw=p%40ss+w/rd&amp;1!;x=2", "?pw={{S}};x=2"),
        ("k@t#mü", "to=k%2540t%2523m%25C3%25BC;", "to={{S}};"),
        ("it's<é>", "a it&#39;s&lt;&eacute;%3E b", "a {{S}} b"),
        ("密码😀/x", "v: \\u5bc6%E7%A0%81\\ud83d\\ude00\\/x.", "v: {{S}}."),
        ("50%de!f", "q=50%25de%21f", "q={{S}}"),
        ("mü+ß?", "m%FC%2B%DF%3F", "{{S}}"),
        ("密码是个大秘密", "q=%E5%AF%86%E7%A0%81%E6%98%AF%E4%B8%AA…", "q=[part of S]…"),
        ("k@t#mü", "100% of A&amp;B, C:\\x41 &nothing;", "100% of A&amp;B, C:\\x41 &nothing;"),
        ("密码是秘密", "它是密码是秘密。", "它是{{S}}。"),
        ("737", "737 of 17370", "{{S}} of 17370"),
        ("password123", "Password", "Password"),
        ("part", "part", "{{S}}"),
        ("李雷", "欢迎李雷回来", "欢迎{{S}}回来"),
        ("李雷", "李 雷", "{{S}}"),
        ("민수", "민수님", "{{S}}님"),
        ("王小明", "收款人*小明", "收款人*[part of S]"),
        ("支付宝", "立即支付", "立即支付"),
        ("737", "安全码737有效", "安全码{{S}}有效"),
        ("Bob", "BOB and Bobby", "{{S}} and Bobby"),
        ("Fußweg", "AM FUSSWEG", "AM {{S}}"),
        ("Maß", "MASS", "{{S}}"),
        ("STRASSE9", "straße9", "{{S}}"),
        ("ışık", "IŞIK", "{{S}}"),
        ("Zoé-Léa", "Zoe\u0301-Le\u0301a", "{{S}}"),
        ("482913", "４８２９１３", "{{S}}"),
        ("482913", "٤٨٢٩١٣", "{{S}}"),
    ],
)
def test_echoes_are_masked(value, shown, masked):
    assert Secrets({"S": value}).mask(shown) == masked


def test_a_field_that_lost_a_character_does_not_read_as_the_secret():
    assert Secrets({"S": "correct horse!"}).mask("correct horse", typed=True) == "[part of S]"


def test_only_the_tasks_own_names_are_filled(monkeypatch):
    monkeypatch.setenv("MINE", "{{OTHER}}\\1")
    monkeypatch.setenv("OTHER", "not for this task")
    assert Secrets.named_in("Type {{MINE}}").fill("{{MINE}} {{OTHER}}") == "{{OTHER}}\\1 {{OTHER}}"


def test_a_masked_piece_is_never_typed():
    with pytest.raises(ActionRefused):
        Secrets({"S": VALUE}).fill("[part of S]")


def test_a_missing_variable_stops_the_run_before_it_begins(tmp_path, monkeypatch):
    monkeypatch.delenv("NO_SUCH", raising=False)
    with pytest.raises(InputError, match="NO_SUCH is empty or not set"):
        run_on(Toy(), ScriptedModel(), tmp_path / "run", "Type {{NO_SUCH}}")
    assert not (tmp_path / "run").exists()


def run_with_secret(folder, monkeypatch, value):
    monkeypatch.setenv("WHO", value)
    model = ScriptedModel(['type "{{WHO}}" into "Name"', 'tap "Account"', 'ask "Who?"', "finish"])
    toy = Toy()
    result = run_on(toy, model, folder, "Sign in as {{WHO}}", ask=lambda question: f"It is {value}")
    assert (result.status, toy.state["name"]) == ("completed", value)
    return model.prompts


def test_prompts_and_files_are_the_same_whatever_the_secret(tmp_path, monkeypatch):
    """Which also shows that the pictures hold nothing of it."""
    first = run_with_secret(tmp_path / "a", monkeypatch, VALUE)
    second = run_with_secret(tmp_path / "b", monkeypatch, "another-8841-one")
    assert [prompt.parts for prompt in first] == [prompt.parts for prompt in second]
    assert files_of(tmp_path / "a" / "pages") == files_of(tmp_path / "b" / "pages")
    assert any("Welcome {{WHO}}" in prompt.text for prompt in first)
    assert not any(VALUE.encode() in content for content in files_of(tmp_path / "a").values())


def test_a_password_goes_through_the_real_driver_and_nowhere_else(tmp_path, monkeypatch):
    task = start_task("hotspot_password", 0)
    value = task.goal.split('"')[1]
    monkeypatch.setenv("HOTSPOT", value)

    class Expert:
        def propose(self, situation):
            action = task.expert()
            return Proposal(replace(action, text="{{HOTSPOT}}") if isinstance(action, TypeText) else action)

    model = ScriptedModel()
    with connect_phone(task.phone) as device:
        run_on(device, model, tmp_path, task.goal.replace(value, "{{HOTSPOT}}"), generator=Expert())
    assert task.check().success
    assert value not in task.phone.clipboard
    assert not any(value in prompt.text + prompt.system for prompt in model.prompts)
    assert not any(value.encode() in content for content in files_of(tmp_path).values())


class Showing(Toy):
    def __init__(self, page):
        super().__init__()
        self.page = page

    def observe(self):
        return self.page


def stripes():
    return Image.frombytes("L", SIZE, b"\x00\xff" * (SIZE[0] * SIZE[1] // 2)).convert("RGB")


@pytest.mark.parametrize(("text", "shown"), [("hunter2", "•••••••"), ("•••x", "••••"), ("Password", "Password")])
def test_a_password_field_is_masked_with_no_secret_named(text, shown):
    field = Node("EditText", Rect(0, 100, 240, 160), text=text, editable=True, password=True)
    page = Page(SIZE, (Node("FrameLayout", Rect(0, 0, *SIZE), (field,)),), stripes())
    masked = MaskedDevice(Showing(page), Secrets({})).observe()
    assert masked.tree[0].children[0].text == shown
    assert (len(masked.screenshot.crop(field.bounds).getcolors()) == 1) == (text != shown)


def masked_views(value, *views):
    nodes = tuple(Node("TextView", Rect(0, 20 * at, 240, 20 * at + 20), **view) for at, view in enumerate(views))
    page = Page(SIZE, (Node("FrameLayout", Rect(0, 0, *SIZE), nodes),), stripes())
    return MaskedDevice(Showing(page), Secrets({"S": value})).observe()


@pytest.mark.parametrize("attribute", ["text", "description"])
@pytest.mark.parametrize(
    ("value", "shown", "masked"),
    [
        ("482913", "Code|4|8|2|9|1|3|Resend", "Code|#|#|#|#|#|#|Resend"),
        ("482913", "4|8|2|-|9|1|3", "#|#|#|-|#|#|#"),
        ("482913", "4|8|2|9|||Resend", "#|#|#|#|||Resend"),
        ("482913", "Use 482|913 now", "Use #|# now"),
        ("737", "7|3|7", "#|#|#"),
        ("4829", "Box 1, 4|Box 2, 8|Box 3, 2|Box 4, 9", "Box 1, #|Box 2, #|Box 3, #|Box 4, #"),
        ("4829", "4, first|8, second|2, third|9, last", "#, first|#, second|#, third|#, last"),
        ("李小龙", "李|小|龙", "#|#|#"),
        ("red fox jumps far", "1|red|2|fox|3|jumps|4|far", "1|#|2|#|3|#|4|#"),
        ("red fox jumps far", "3. Jumps|1. Red|Done|2. Fox", "3. #|1. #|Done|2. #"),
        ("red fox jumps far", "Red|Green|Blue", "Red|Green|Blue"),
        ("anna", "Ryan|Nadia", "Ryan|Nadia"),
        # Masking keys or days would show which of them the secret is.
        ("1234", "1|2|3|4|1|2|3|4|5|6|7|8|9|0", "#|#|#|#|1|2|3|4|5|6|7|8|9|0"),
        ("7890", "1|2|3|4|5|6|7|8|9|0", "1|2|3|4|5|6|7|8|9|0"),
        ("1213", "11|12|13|14", "11|12|13|14"),
    ],
)
def test_a_secret_spread_over_views_is_masked(value, shown, masked, attribute):
    page = masked_views(value, *({attribute: text} for text in shown.split("|")))
    views = page.tree[0].children
    assert "|".join(getattr(view, attribute) for view in views) == masked.replace("#", "[part of S]")
    is_covered = [len(page.screenshot.crop(view.bounds).getcolors()) == 1 for view in views]
    assert is_covered == ["#" in text for text in masked.split("|")]


def test_the_description_of_a_digits_box_is_masked_with_it():
    page = masked_views("4829", *({"text": digit, "description": f"Digit, {digit}"} for digit in "4829"))
    assert {view.description for view in page.tree[0].children} == {"Digit, [part of S]"}


@pytest.mark.parametrize(
    ("value", "shown", "masked"),
    [
        (VALUE, f"user-{VALUE}", "user-{{S}}"),
        ("ann@example.com", "com.example:id/row_ann_example_com", "com.example:id/row_[part of S]"),
        ("bob", "avatarBob", "avatar{{S}}"),
        ("android", "android:id/button1", "android:id/button1"),
    ],
)
def test_a_secret_in_an_id_is_masked(value, shown, masked):
    assert masked_views(value, {"resource_id": shown}).tree[0].children[0].resource_id == masked


def test_a_secret_in_a_web_pages_path_is_masked():
    device = MaskedDevice(Showing(Page(SIZE, activity=f"shop/users/{VALUE}")), Secrets({"S": VALUE}))
    assert device.observe().activity == "shop/users/{{S}}"


def test_a_page_with_no_tree_is_coarsened_once_a_secret_has_been_typed():
    device = MaskedDevice(Showing(Page(SIZE, None, stripes())), Secrets({"S": VALUE}))
    assert len(device.observe().screenshot.getcolors()) == 2
    device.act(TypeText("{{S}}"))
    assert len(device.observe().screenshot.getcolors()) == 1


def test_errors_and_notes_are_masked():
    class Failing(Showing):
        def act(self, action):
            raise OutcomeUnknown(f"setClipboard({action.text}) failed")

    device = MaskedDevice(Failing(Page(SIZE, notes=(f"saw {VALUE}",))), Secrets({"S": VALUE}))
    assert device.observe().notes == ("saw {{S}}",)
    with pytest.raises(OutcomeUnknown, match=r"setClipboard\(\{\{S\}\}\) failed"):
        device.act(TypeText("{{S}}"))


@pytest.mark.parametrize("url", ["https://me:hunter2@host.invalid/v1", "https://host.invalid/v1?key=hunter2"])
def test_credentials_in_a_url_are_not_logged(tmp_path, url):
    run_on(Toy(), ScriptedModel(["finish"]), tmp_path, settings={"model": {"base_url": url}})
    log = (tmp_path / "events.jsonl").read_text(encoding="utf-8")
    assert "https://host.invalid/v1" in log
    assert "hunter2" not in log


@pytest.mark.parametrize("spelt", ["k%40t%20%26%20m%C3%BC", "k%40t+%26+m%c3%bc", "k@t &amp; mü"])
def test_a_secret_is_masked_as_an_address_or_a_page_escapes_it(spelt):
    assert Secrets({"KEY": "k@t & mü"}).mask(f"next={spelt}") == "next={{KEY}}"
