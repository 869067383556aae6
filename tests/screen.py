#!/usr/bin/env python3
"""A Wayland display that refreshes on an exact grid, for the tests and scripts/bench-pacing.

Headless sway and weston time each refresh from the last, so neither has a grid to draw for. This
one serves a single client of wl_shm buffers, such as Mesa's software Vulkan. When that leaves, it
prints as JSON what a viewer saw after the warm-up: the frames, repeats and skips a second, and the
animation error of a magenta ball that crosses the middle row at a steady speed.
"""
import argparse
import json
import math
import mmap
import os
import select
import socket
import statistics
import struct
import time
from collections import namedtuple

WIDTH, HEIGHT = 480, 360
# The rows that are read, from the middle one. One alone misplaces the ball by up to 0.03 px.
ROWS = range(-18, 19, 2)
# How much wider than in the middle row the ball may be in another, in pixels on each side.
MARGIN = 12
# How many frames are shown at --first-hz.
FIRST_FRAMES = 40
# `frames` were committed since the refresh before, and `x` is where the ball is now.
Refresh = namedtuple("Refresh", "ns frames x")


def string(text):
    """As words of the wire format."""
    size = len(text) + 1
    return [size, *struct.unpack(f"{math.ceil(size / 4)}I", text.encode().ljust(math.ceil(size / 4) * 4, b"\0"))]


class Resource:
    """A protocol object. REQUESTS names its methods in opcode order; the rest are ignored."""

    REQUESTS = ["destroy"]

    def __init__(self, screen, number):
        self.screen, self.number = screen, number
        screen.resources[number] = self

    def emit(self, opcode, *words):
        header = [self.number, (len(words) + 2) * 4 << 16 | opcode]
        self.screen.outbox += struct.pack(f"{len(words) + 2}I", *header, *(w % 2**32 for w in words))

    def is_alive(self):
        return self.screen.resources.get(self.number) is self

    def destroy(self):
        del self.screen.resources[self.number]
        self.screen.resources[1].emit(1, self.number)

    def emit_last(self, opcode, *words):
        self.emit(opcode, *words)
        self.destroy()


class Display(Resource):
    REQUESTS = ["sync", "get_registry"]

    def sync(self, number):
        Resource(self.screen, number).emit_last(0, 0)

    def get_registry(self, number):
        registry = Registry(self.screen, number)
        for name, kind in enumerate(self.screen.offered):
            registry.emit(0, name + 1, *string(kind.NAME), kind.VERSION)


class Registry(Resource):
    REQUESTS = ["bind"]

    def bind(self, name, *rest):
        self.screen.offered[name - 1](self.screen, rest[-1]).greet()


class Global(Resource):
    VERSION = 1

    def greet(self):
        pass


class Compositor(Global):
    NAME, VERSION, REQUESTS = "wl_compositor", 4, ["create_surface", "create_region"]

    def create_surface(self, number):
        Surface(self.screen, number)

    def create_region(self, number):
        Resource(self.screen, number)


class Output(Global):
    NAME, VERSION = "wl_output", 2

    def greet(self):
        self.screen.outputs.append(self)
        self.emit(0, 0, 0, 0, 0, 0, *string("Ballpit"), *string("screen"), 0)
        self.tell_rate()

    def tell_rate(self):
        self.emit(1, 1, WIDTH, HEIGHT, round(self.screen.reported_hz * 1000))
        self.emit(2)


class Shm(Global):
    NAME, REQUESTS = "wl_shm", ["create_pool"]

    def greet(self):
        self.emit(0, 0)  # ARGB8888
        self.emit(0, 1)  # XRGB8888

    def create_pool(self, number, size):
        with os.fdopen(self.screen.descriptors.pop(0), "rb") as file:
            Pool(self.screen, number).memory = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)


class Pool(Resource):
    REQUESTS = ["create_buffer", "destroy"]

    def create_buffer(self, number, offset, width, height, stride, _format):
        starts = [offset + (height // 2 + row) * stride for row in ROWS]
        Buffer(self.screen, number).rows = [memoryview(self.memory)[it:it + width * 4] for it in starts]


def magenta(pixels):
    """How much of it each pixel holds."""
    return [max(min(blue, red) - green, 0) for blue, green, red in zip(pixels[::4], pixels[1::4], pixels[2::4])]


class Buffer(Resource):
    def ball(self):
        """The centroid of the magenta in the middle rows. The blended edges give its fraction."""
        inside = [x for x, weight in enumerate(magenta(self.rows[ROWS.index(0)])) if weight > 200]
        if len(inside) < 8:
            return None
        left, right = max(inside[0] - MARGIN, 0), inside[-1] + MARGIN
        weights = [sum(column) for column in zip(*(magenta(row[left * 4:right * 4]) for row in self.rows))]
        return sum(x * weight for x, weight in enumerate(weights, left)) / sum(weights)

    def release(self):
        if self.is_alive():
            self.emit(0)


class Shell(Global):
    NAME, VERSION, REQUESTS = "xdg_wm_base", 2, ["destroy", None, "get_xdg_surface"]

    def get_xdg_surface(self, number, surface):
        ShellSurface(self.screen, number).surface = self.screen.resources[surface]


class ShellSurface(Resource):
    REQUESTS = ["destroy", "get_toplevel"]

    def get_toplevel(self, number):
        self.surface.unconfigured = (Resource(self.screen, number), self)


class Presentation(Global):
    NAME, REQUESTS = "wp_presentation", ["destroy", "feedback"]

    def greet(self):
        self.emit(0, time.CLOCK_MONOTONIC)

    def feedback(self, surface, number):
        self.screen.resources[surface].askers.append(Resource(self.screen, number))


class Surface(Resource):
    REQUESTS = ["destroy", "attach", None, "frame", None, None, "commit"]

    def __init__(self, screen, number):
        super().__init__(screen, number)
        self.buffer, self.unconfigured, self.callbacks, self.askers = None, None, [], []

    def attach(self, buffer, _x, _y):
        self.buffer = self.screen.resources.get(buffer)

    def frame(self, number):
        self.callbacks.append(Resource(self.screen, number))

    def commit(self):
        if self.unconfigured:
            (toplevel, shell_surface), self.unconfigured = self.unconfigured, None
            self.emit(0, self.screen.outputs[0].number)
            toplevel.emit(0, WIDTH, HEIGHT, 0)
            shell_surface.emit(0, 1)
        self.screen.submit(self.buffer, self.callbacks, self.askers)
        self.buffer, self.callbacks, self.askers = None, [], []


class Screen:
    def __init__(self, options):
        self.options, self.resources, self.descriptors, self.outbox = options, {}, [], b""
        self.offered = [Compositor, Output, Shm, Shell] + [Presentation] * (not options.no_feedback)
        self.outputs, self.history = [], []
        self.hz, self.reported_hz = options.first_hz or options.hz, options.first_hz or options.reported_hz
        # What waits for the next refresh.
        self.buffer, self.frames, self.callbacks, self.askers = None, 0, [], []
        Display(self, 1)

    def submit(self, buffer, callbacks, askers):
        if buffer:
            if self.buffer:
                self.buffer.release()
            for asker in self.askers:
                asker.emit_last(2)
            self.buffer, self.askers = buffer, []
            self.frames += 1
        self.callbacks += callbacks
        self.askers += askers

    def refresh(self, count, ns):
        x = self.history[-1].x if self.history else None
        if self.buffer:
            x = self.buffer.ball()
            self.buffer.release()
        for asker in self.askers:
            asker.emit_last(1, 0, ns // 10**9, ns % 10**9, round(1e9 / self.hz), 0, count, 1)
        for callback in self.callbacks:
            callback.emit_last(0, ns // 10**6)
        self.history.append(Refresh(ns, self.frames, x))
        self.buffer, self.frames, self.callbacks, self.askers = None, 0, [], []

    def change_monitor(self):
        """Goes over to the rate that is to be judged, and forgets what was seen before."""
        self.hz, self.reported_hz, self.history = self.options.hz, self.options.reported_hz, []
        for output in self.outputs:
            output.tell_rate()

    def take_requests(self, data):
        """Returns what is left of a message that has not all come."""
        while len(data) >= 8 and len(data) >= (size := struct.unpack_from("I", data, 4)[0] >> 16):
            number, header, *words = struct.unpack_from(f"{size // 4}I", data)
            resource, opcode, data = self.resources[number], header & 0xFFFF, data[size:]
            if opcode < len(resource.REQUESTS) and resource.REQUESTS[opcode]:
                getattr(resource, resource.REQUESTS[opcode])(*words)
        return data

    def serve(self, client):
        origin, count, unread = time.monotonic_ns(), 1, b""
        while True:
            client.sendall(self.outbox)
            self.outbox = b""
            due = origin + round(count * 1e9 / self.hz)
            left = due - time.monotonic_ns()
            if left <= 0:
                self.refresh(count, due)
                count += 1
                if self.hz != self.options.hz and sum(it.frames for it in self.history) >= FIRST_FRAMES:
                    self.change_monitor()
                    origin, count = time.monotonic_ns(), 1
            elif select.select([client], [], [], left / 1e9)[0]:
                data, descriptors, _, _ = socket.recv_fds(client, 1 << 16, 32)
                if not data:
                    return
                self.descriptors += descriptors
                unread = self.take_requests(unread + data)


def animation_errors(new):
    """In milliseconds, from each new frame to the next, away from the bounces."""
    places = [refresh.x for refresh in new]
    if len(places) < 10 or None in places:
        return []
    low, high = min(places), max(places)
    low, high = low + (high - low) / 8, high - (high - low) / 8
    pairs = [(a, b) for a, b in zip(new, new[1:]) if low < a.x < high and low < b.x < high]
    steps = [(abs(b.x - a.x), (b.ns - a.ns) / 1e6) for a, b in pairs]
    speed = statistics.median(px / ms for px, ms in steps) if steps else 0
    return [abs(px / speed - ms) for px, ms in steps] if speed else []


def summary(history, options):
    drawn = [index for index, refresh in enumerate(history) if refresh.frames] or [0]
    seen = history[drawn[0] + round(options.warm_up * options.hz):drawn[-1] + 1]
    errors = animation_errors([refresh for refresh in seen if refresh.frames])

    def rate(counts):
        return round(sum(counts) * options.hz / max(len(seen), 1), 2)

    return {
        "fps": rate(refresh.frames for refresh in seen),
        "repeated_per_s": rate(refresh.frames == 0 for refresh in seen),
        "skipped_per_s": rate(max(refresh.frames - 1, 0) for refresh in seen),
        "error_ms": {
            "p50": round(statistics.median(errors), 3),
            "rms": round(math.sqrt(statistics.fmean(error**2 for error in errors)), 3),
        } if errors else None,
        # For each refresh since the first frame, how many were committed for it, and where the ball was.
        "frames": [refresh.frames for refresh in history[drawn[0]:drawn[-1] + 1]],
        "places": [refresh.x for refresh in history[drawn[0]:drawn[-1] + 1]],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("socket", help="the path to listen at; it appears once a client can connect")
    parser.add_argument("--hz", type=float, default=60)
    parser.add_argument("--reported-hz", type=float, help="the rate to claim, if not the true one")
    parser.add_argument("--first-hz", type=float, help="begin at this rate, and then change as to another monitor")
    parser.add_argument("--no-feedback", action="store_true", help="do not offer wp_presentation")
    parser.add_argument("--warm-up", type=float, default=1.5, help="seconds to leave out")
    options = parser.parse_args()
    options.reported_hz = options.reported_hz or options.hz
    with socket.create_server(options.socket + ".new", family=socket.AF_UNIX) as listener:
        os.rename(options.socket + ".new", options.socket)
        client, _ = listener.accept()
    os.unlink(options.socket)
    screen = Screen(options)
    try:
        screen.serve(client)
    except ConnectionError:
        pass
    print(json.dumps(summary(screen.history, options)))


if __name__ == "__main__":
    main()
