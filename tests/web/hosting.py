"""A plain static server, Chromium and the desktop program, for the tests and for benches/web.py."""

import contextlib
import os
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# The site must work wherever it is put, so it is never served from the root.
SUBFOLDER = "/some/folder/"
QUIET = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Without a GPU, headless Chromium offers WebGL2 and has no WebGPU adapter.
FLAGS = {
    "webgl2": [],
    "webgpu": [
        "--enable-unsafe-webgpu",
        "--use-webgpu-adapter=swiftshader",
        "--use-angle=swiftshader",
        "--enable-features=Vulkan",
        "--use-vulkan=swiftshader",
    ],
    "neither": ["--disable-3d-apis"],
}


def built(variable):
    path = Path(os.environ.get(variable, ""))
    if variable not in os.environ or not path.exists():
        raise RuntimeError(f"{variable} names no build. Run this through scripts/test-web or scripts/bench-web.")
    return path.resolve()


def desktop(*arguments):
    """What the desktop program prints."""
    command = [built("BALLPIT"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


class Handler(SimpleHTTPRequestHandler):
    """Sends no header that a static host would not."""

    def translate_path(self, path):
        self.server.asked.append(path)
        for prefix, folder in self.server.folders.items():
            if path.startswith(prefix):
                self.directory = str(folder)
                return super().translate_path(path[len(prefix) - 1:])
        return ""

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(more_folders=()):
    """Yields a server on localhost, with the `site`'s address and the paths that it is `asked` for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folders = {SUBFOLDER: built("BALLPIT_WEB"), **dict(more_folders)}
        server.asked = []
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.site = server.origin + SUBFOLDER
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def chromium():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program:
        raise RuntimeError("Install Chromium (Debian package chromium), or name it in the variable CHROMIUM.")
    return program


def launch(playwright, backend):
    return playwright.chromium.launch(executable_path=chromium(), args=QUIET + FLAGS[backend])


def load_module(page, site):
    """Makes the wasm module `window.ballpit`, in a page where nothing else runs."""
    page.route(site + "empty", lambda route: route.fulfill(content_type="text/html", body=""))
    page.goto(site + "empty")
    page.evaluate(
        """async site => {
            window.ballpit = await import(site + "ballpit.js");
            await ballpit.default();
        }""",
        site,
    )
