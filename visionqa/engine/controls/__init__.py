"""What is known about controls: how they are described, how a form is filled, and which may do harm."""
