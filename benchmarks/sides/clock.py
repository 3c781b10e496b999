"""How both products are timed."""

import shutil
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from tests.browser import FLAGS

ROUNDS = 7
EXPORTS = 3
CROWD_SECONDS = 4  # a round
WARM_UP = 20  # cycles
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
DOWNLOADED = """() => ["navigation", "resource"]
    .flatMap(kind => performance.getEntriesByType(kind))
    .reduce((bytes, entry) => bytes + entry.transferSize, 0)"""
SHOWN_AT = "words => document.body?.innerText.includes(words) && performance.now()"


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median_seconds(work, times, warm_up=0):
    return statistics.median([seconds(work) for _ in range(warm_up + times)][warm_up:])


def cycle_rounds(name, cycle):
    median_seconds(cycle, WARM_UP)
    for _ in range(ROUNDS):
        yield name, 1000 * median_seconds(cycle, times=30)


def crowd_rounds(name, cycles):
    """Each of `cycles` is one person's, and they all work at once."""
    with ThreadPoolExecutor(len(cycles)) as pool:
        list(pool.map(lambda cycle: median_seconds(cycle, WARM_UP), cycles))
    for _ in range(ROUNDS):
        yield name, cycles_a_second(cycles)


def export_rounds(name, export):
    for _ in range(EXPORTS):
        yield name, seconds(export)


def cycles_a_second(cycles):
    began = time.perf_counter()

    def work(cycle):
        done = 0
        while time.perf_counter() < began + CROWD_SECONDS:
            cycle()
            done += 1
        return done

    with ThreadPoolExecutor(len(cycles)) as pool:
        return sum(pool.map(work, cycles)) / (time.perf_counter() - began)


def memory_mib(pid):
    """Of a process and its children. PSS counts a shared page once in all."""
    listing = ["ps", "-o", "pss=", "-p", str(pid), "--ppid", str(pid)]
    return sum(map(int, subprocess.check_output(listing, text=True).split())) / 1024


def first_screen(client, path, words="Item "):
    """Milliseconds until the record's text shows, and KB by then. Each try has an empty cache."""
    url, tries = str(client.base_url), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*FLAGS, ONLY_LOOPBACK]
        )
        for _ in range(7):
            context = browser.new_context(base_url=url, bypass_csp=True)
            cookies = client.cookies.items()
            context.add_cookies([{"name": k, "value": v, "url": url} for k, v in cookies])
            page = context.new_page()
            page.wait_for_timeout(1000)  # until the new tab's process has started
            page.goto(path)
            shown = page.wait_for_function(SHOWN_AT, arg=words, timeout=120_000).json_value()
            tries.append((shown, page.evaluate(DOWNLOADED) / 1000))
            context.close()
    return statistics.median_low(tries)
