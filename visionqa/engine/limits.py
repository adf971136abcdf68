"""How large a page may be. One past these would take minutes and gigabytes to measure, so it is refused at once."""

MOST_ELEMENTS = 50_000
MOST_HEIGHT = 400_000
MOST_IMAGE_PIXELS = 150_000_000
MOST_CLAIMED_ELEMENTS = 5_000  # past this, a claim is left unconfirmed
MOST_COVER_TESTS = 400
