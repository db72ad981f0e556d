"""The systems that GameNet is compared with."""
