"""What tokens cost."""

from visionqa.engine.llm.settings import ModelSettings


def cost(
    settings: ModelSettings, input_tokens: int, output_tokens: int, cache_reads: int = 0, cache_writes: int = 0
) -> float | None:
    """In dollars, or None where the price is unknown. Tokens read from or written to a cache are among the input."""
    if settings.price:
        return (input_tokens * settings.price.input + output_tokens * settings.price.output) / 1e6
    if settings.provider.local:
        return 0.0
    from genai_prices import Usage, calc_price  # slow to import

    cache_reads = min(cache_reads, input_tokens)
    usage = Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cache_reads,
        cache_write_tokens=min(cache_writes, input_tokens - cache_reads),
    )
    try:
        return float(calc_price(usage, settings.model, provider_id=settings.provider.price_list).total_price)
    except LookupError:
        return None


def most(settings: ModelSettings, input_tokens: int, output_tokens: int) -> float | None:
    """Writing to a cache may cost more than plain input or less, and the provider decides whether to."""
    plain, written = (cost(settings, input_tokens, output_tokens, cache_writes=each) for each in (0, input_tokens))
    return plain and max(plain, written or 0)
