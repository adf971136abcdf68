"""`visionqa check`, here or on a server. Only `starting` and `reporting` need Django."""
