from dataclasses import dataclass


@dataclass
class Observation:
    state: dict


class MobileGymEnv:
    def __init__(self, url, verbose):
        pass

    async def wait_ready(self, app_ids):
        await self.page.wait_for_function("() => window.__SIM__")

    async def get_state(self, required_apps=None):
        return await self.page.evaluate("() => __SIM__.getState()")

    async def get_observation(self):
        return Observation(await self.get_state())
