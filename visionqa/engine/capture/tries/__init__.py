"""Uses the page as a visitor does, in both arms, wherever the variation could have had an effect."""
