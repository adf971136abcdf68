"""Handing a result on: to a client, to CI, or to the platform that ships the code."""
