class RunnerConfig:
    def __init__(self, agent, model_name, eval_mode):
        pass

    def get_max_steps(self, task):
        return task.max_steps
