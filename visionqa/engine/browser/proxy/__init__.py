"""A proxy that reads a tab's requests, for the engines that cannot pause every one of them for us.

It is the tab's only way to the network, so nothing depends on what an engine lets us intercept: redirects, pop-ups,
workers, beacons and sockets all come through it.
"""
