"""Gateways let programs that know nothing of GameNet play on it. docs/gateways.md has the protocols and the limits.

Each outside player gets a `Proxy`, which is an ordinary member. The network judges every move. A gateway translates,
and keeps the time limits, which only it can see.
"""
