from random import Random


class Task:
    max_steps, number, locale = 5, None, None
    _template_index = 0

    def __init__(self, seed):
        self.id, self.random = f"{self.suite}.{type(self).__name__}", Random(seed)

    @property
    def description(self):
        return self.templates[self._template_index].format(number=self.number, locale=self.locale)

    async def prepare(self, env):
        self.number, self.locale = self.random.randrange(10**6), (await env.get_state())["os"]["locale"]


class Light(Task):
    suite, apps, templates, max_steps = "lamp", ("lamp",), ("开灯 {locale}", "打开灯", "Light the lamp, {locale}"), 3

    def checks(self, apps, answer):
        return {"lit": apps["lamp"]["lit"]}


class Say(Task):
    suite, apps, templates = "lamp", ("lamp",), ("说 {number}",)

    def checks(self, apps, answer):
        return {"answer": answer == str(self.number), "dark": not apps["lamp"]["lit"]}


class Write(Task):
    suite, apps, templates = "memo", ("memo",), ("写 {number}",)

    def checks(self, apps, answer):
        return {"written": [note["text"] for note in apps["memo"]["notes"]] == [str(self.number)]}


class Data(Light):
    suite, templates = "absent", ("没有数据",)

    async def prepare(self, env):
        raise FileNotFoundError("posts.json is absent")


class Script(Data):
    async def prepare(self, env):
        await env.page.evaluate("() => feed.length")


class Judge(Light):
    suite, templates = "buggy", ("裁判",)

    def checks(self, apps, answer):
        return apps["no such app"]


class Alarm(Light):
    suite, apps, templates = "others", ("clock",), ("闹钟",)


class Both(Alarm):
    apps = ("clock", "weather")


def load_tasks(suite, sample_n, seed):
    return [kind(seed) for kind in (Light, Say, Write, Data, Script, Judge, Alarm, Both) if suite in (None, kind.suite)]
