"""The most that a real game's model calls can cost at list price: every question is asked, and every reply is full.

python -m benchmarks.games.cost
"""

from benchmarks.crawls.measure import crawl
from benchmarks.crawls.vision import input_tokens
from benchmarks.games.verdicts import GAMES, serving
from crawls.games.advisor import MOST_OUTPUT_TOKENS
from tests.support.provider import FakeProvider
from visionqa.engine.llm import PROVIDERS, prices

UNSURE = {"reasoning": "Nothing is left.", "action": "unknown", "target": None, "x": None, "y": None, "confidence": 0}


def main() -> None:
    provider = FakeProvider(default=UNSURE)
    with provider, serving(GAMES["2048"], "deaf") as url:
        crawl(url, "--kind", "game", env=provider.env())
    settings = provider.settings(model=PROVIDERS["openai"].crawl_model)
    tokens = list(map(input_tokens, provider.chats))
    cost = sum(prices.cost(settings, count, MOST_OUTPUT_TOKENS) or 0 for count in tokens)
    print(f"The last question:\n{provider.chats[-1].text}\n")
    print(f"{len(tokens)} questions to {settings.model}, {sum(tokens)} tokens in: ${cost:.4f}")


if __name__ == "__main__":
    main()
