import gc

from backtrack_agent import Page, ScriptedModel
from backtrack_agent.runs.events import StepBegan
from tests.toy import Toy, run_on


def test_500_steps_keep_prompts_and_live_pages_bounded(tmp_path):
    toy, model = Toy(), ScriptedModel(lambda prompt: 'tap "More"', ranks=True)
    toy.state["page"] = "account"
    lengths, pages = [], {}

    def measure(event):
        lengths.extend(len(prompt.text) for prompt in model.prompts)
        model.prompts.clear()
        if isinstance(event, StepBegan) and event.step in (100, 500):
            gc.collect()
            pages[event.step] = sum(type(thing) is Page for thing in gc.get_objects())

    settings = {"limits": {"steps": 500, "actions": 1000, "model_calls": 5000}, "screenshots": False}
    result = run_on(toy, model, tmp_path, "Count for ever", settings, on_event=measure)
    assert (result.steps, toy.state["count"]) == (500, 500)
    assert max(lengths) < 1.1 * max(lengths[:200])
    assert pages[500] <= pages[100] + 2
