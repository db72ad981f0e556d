"""The page in the browser. The Python process is the member; the page only draws, and asks over a WebSocket.

A `Session` is one member, and each `Tab` one browser tab that shows it. What the page draws is cut into named
*sections*. An event marks sections as stale, and each tab sends its stale ones afresh, so a reload loses nothing and a
slow tab holds up nobody else.
"""

from clients.web.controls import Controls
from clients.web.site import Page, open_browser, serve

__all__ = ["Controls", "Page", "open_browser", "serve"]
