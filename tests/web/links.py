"""Links of version 1, written and read from docs/sharing.md alone."""

import base64
import tomllib
import zlib

MAGENTA = (255, 0, 255)
# The window has nothing else of this ball's colour.
ONE_BALL = """world = [400, 300]
background = "#203040"
[[ball]]
position = [100, 100]
radius = 30
color = "#ff00ff"
"""


def fragment(toml, name="test"):
    packed = zlib.compress(f"{name}\n{toml}".encode(), wbits=-15)
    body = b"v1-" + base64.urlsafe_b64encode(packed).rstrip(b"=")
    return f"#{body.decode()}-{zlib.crc32(body):08x}"


def scene_of(link):
    payload = link.partition("#v1-")[2].rpartition("-")[0]
    text = zlib.decompress(base64.urlsafe_b64decode(payload + "=="), wbits=-15).decode()
    return tomllib.loads(text.partition("\n")[2])
