"""What the project beside this file names by dotted path."""

from datetime import timedelta

from airconditioner import system_task_types

BashOperator = system_task_types["bash"]


def extract():
    return {"commands": ["echo a", "echo b"], "rows": 2}


def commands():
    return ["echo c"]


def show(**_):
    return "shown"


def page(context):
    print(f"{context['ti'].task_id} failed")


class Notifier:
    def __init__(self, channel: str, patience: timedelta):
        self.channel = channel
        self.patience = patience

    def __call__(self, context):
        print(self.channel, context["ti"].task_id)


class Greet(BashOperator):
    def __init__(self, *, name: str, **kwargs):
        super().__init__(bash_command=f"echo {name} {kwargs['params']['game']}", **kwargs)


def shout(task_id, word: str):
    return BashOperator(task_id=task_id, bash_command=f"echo {word.upper()}")
