"""The shell around the cores: ZeroMQ, real time and the user's home folder."""
