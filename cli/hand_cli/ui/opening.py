"""Opening the system's browser."""

import html
import os
import sys
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler, HTTPServer

FETCH_SECONDS = 30


def open_in_browser(url: str) -> None:
    """The download points LD_LIBRARY_PATH at its own libraries, which can break a browser."""
    ours = os.environ.get("LD_LIBRARY_PATH") if getattr(sys, "frozen", False) else None
    if ours:
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    webbrowser.open(url)
    if ours:
        os.environ["LD_LIBRARY_PATH"] = ours


def open_meanwhile(url: str) -> None:
    """Some browsers do not return until they are closed."""
    threading.Thread(target=open_in_browser, args=(url,), daemon=True).start()


def show_in_browser(text: str) -> None:
    """It is served, since a confined browser cannot read a temporary file."""
    page = f'<meta charset="utf-8"><h2 dir="auto" style="white-space:pre-line">{html.escape(text)}'

    class Once(BaseHTTPRequestHandler):
        timeout = FETCH_SECONDS

        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.encode(errors="replace"))

    with HTTPServer(("127.0.0.1", 0), Once) as server:
        server.timeout = FETCH_SECONDS
        open_meanwhile(f"http://127.0.0.1:{server.server_port}/failure")
        server.handle_request()
