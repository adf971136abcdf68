"""Running an experiment, on demand or on a schedule, and recording what it found."""
