"""The games that come with GameNet. Like anyone else's, they know only `gamenet.rules`."""
