"""The port through which a caller limits and records what is spent."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from visionqa.engine.llm.prompt import Prompt

TOKENS_PER_DOLLAR = 200_000  # what a budget allows a model whose price is unknown


@dataclass
class Call:
    """One HTTP request to a model, answered or not."""

    prompt: Prompt
    model: str
    reserved_usd: float = 0.0
    reply: str = ""
    error: str = ""  # empty if the reply was used
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost_usd: float | None = 0.0  # None where the price or the use is unknown

    @property
    def counted_usd(self) -> float:
        """What budgets count, which is never nothing merely because the cost is unknown."""
        if self.cost_usd is not None:
            return self.cost_usd
        return (self.input_tokens + self.output_tokens) / TOKENS_PER_DOLLAR if self.input_tokens else self.reserved_usd


class Ledger(Protocol):
    """Each method is called on the thread that asks the model."""

    def recall(self, prompt: Prompt) -> str | None:
        """The reply that this same question got before a crash, which need not be paid for again."""

    def reserve(self, model: str, usd: float, *, is_priced: bool = True) -> bool:
        """Set aside the most that the next call can count for, or refuse.

        Raises BudgetSpent to refuse for another reason than the run's budget.
        """

    def record(self, call: Call) -> None:
        """Keep the call and release its `reserved_usd`. Follows each granted `reserve` exactly once."""


def total_cost(costs: Iterable[float | None]) -> float | None:
    """Unknown if any part is."""
    total = 0.0
    for cost in costs:
        if cost is None:
            return None
        total += cost
    return total


@dataclass
class MemoryLedger:
    """For one call at a time, outside any run."""

    budget_usd: float = float("inf")
    calls: list[Call] = field(default_factory=list)

    def recall(self, prompt: Prompt) -> str | None:
        return None

    def reserve(self, model: str, usd: float, *, is_priced: bool = True) -> bool:
        return sum(call.counted_usd for call in self.calls) + usd <= self.budget_usd

    def record(self, call: Call) -> None:
        self.calls.append(call)
