"""What the frames of a path through states have in common."""

from boardbench.contract import Event


def step_caption(step: int, event: Event) -> str:
    """Such as "Move 3: F = 9, G = 3, H = 6"."""
    when = f"Move {step:,}" if step else "Start"
    values = ", ".join(f"{name.upper()} = {event[name]:.6g}" for name in "fgh")
    return f"{when}: {values}"
