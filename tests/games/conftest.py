from tests.clients.web.browser import browser  # noqa: F401
