"""The bench page in Chromium."""

import asyncio
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from lapel import Attachment, Reply
from lapel.core.contacts import Contact, Phone
from lapel.demo.web import serving
from tests.loop.bench import ALICE, SEAN, SHAWN
from tests.support import program, until
from tests.voices import spoken

MARKUP = "<img src=x onerror=alert(1)>"
PEOPLE = [
    Contact(name, name, (Phone(number, ("mobile",)),))
    for name, number in [("Alice Johnson", ALICE), ("Sean", SEAN), ("Shawn", SHAWN)]
]

expect.set_options(timeout=30_000)


@asynccontextmanager
async def browsing(url, *flags):
    """Fails at the end if any page had a fault, or asked another server for anything."""
    faults, site = [], "/".join(url.split("/")[:3])
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        context = await browser.new_context()
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", faults.append)
        context.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        context.on("request", lambda asked: site in asked.url or faults.append(asked.url))
        page = await context.new_page()
        await page.goto(url)
        yield page
        await browser.close()
    assert faults == []


async def say(page, text):
    await page.get_by_label("Say something").fill(text)
    await page.keyboard.press("Enter")


def newest_turn(page):
    return page.locator(".turn").first


async def open_screen(page, name):
    async with page.context.expect_page() as opening:
        await page.get_by_role("link", name=f"Open the {name}").click()
    screen = await opening.value
    await expect(screen.get_by_role("status")).to_have_text(f"Connected as {name}")
    return screen


async def test_the_call_history_goes_from_the_walkie_to_the_tv_and_keeps_its_context():
    async with serving(PEOPLE) as url, browsing(url) as walkie:
        tv, monitor = await open_screen(walkie, "TV"), await open_screen(walkie, "monitor")
        assert "lapel_" not in walkie.url + tv.url
        await say(walkie, "show me my call history")
        await expect(walkie.locator("#spoken")).to_have_text("On your TV or monitor?")
        await say(walkie, "the TV")
        await expect(newest_turn(walkie)).to_contain_text("walkie → TV, acknowledged")
        chart = tv.locator("#pictures img")
        assert await chart.evaluate("image => image.naturalWidth") > 0
        assert await monitor.locator("#pictures img").count() == 0

        everything = await chart.get_attribute("src")
        await say(tv, "only the missed ones")
        await expect(chart).not_to_have_attribute("src", everything)
        missed = await tv.locator("#words").inner_text()
        assert "missed" in missed
        await say(tv, "show it on the monitor")
        await expect(monitor.locator("#words")).to_have_text(missed)

        await tv.close()
        await expect(walkie.get_by_role("link", name="Open the TV")).to_be_visible()


async def test_a_wearable_is_driven_by_keyboard_and_voice_and_fits_a_phone(site):
    speech = await asyncio.to_thread(spoken, "call Alice Johnson", "rms")
    microphone = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={speech}",
    )
    async with browsing(f"{site.url}/#token={site.pair('walkie').token}", *microphone) as page:
        await page.set_viewport_size({"width": 360, "height": 740})
        await page.get_by_label("Profile").select_option("even-g2")
        await say(page, "text Sean hello")
        await expect(page.get_by_label("HUD")).to_contain_text("2 Shawn work")
        await expect(newest_turn(page)).to_contain_text("Shawn: sounds the same")
        panel = await page.locator("#panel").bounding_box()
        assert round(panel["width"] / panel["height"], 1) == 576 / 288
        assert await page.evaluate("document.documentElement.scrollWidth") == 360

        await page.keyboard.press("Shift+Tab")
        await page.keyboard.press("Enter")
        await until(lambda: [text.number for text in site.modem().sent] == [SHAWN])

        await page.get_by_role("button", name="Hold to talk").focus()
        await page.keyboard.down("Space")
        await expect(page.get_by_role("button", name="Listening…")).to_be_visible()
        await asyncio.sleep(2)  # the words take this long to say
        await page.keyboard.up("Space")
        await expect(newest_turn(page).locator("dt").first).to_have_text("Heard")


async def test_a_display_joins_by_form_shows_text_as_text_and_leaves_when_unpaired(site):
    await site.screen("other", MARKUP)
    async with browsing(site.url) as page:
        await page.get_by_label("Token").fill(site.pair("tv").token)
        await page.get_by_label("Name").fill("Den TV")
        await page.get_by_role("button", name="Join as a display").click()
        await expect(page.get_by_label("Other devices")).to_contain_text(MARKUP)

        receive = site.services.sessions["tv"].receive
        page_file = Attachment(MARKUP, MARKUP.encode(), "text/html")
        assert await receive(Reply(MARKUP, attachments=(page_file,)), "other")
        await expect(page.locator("#display")).to_have_text(f"From {MARKUP} {MARKUP} {MARKUP}")
        broken = Attachment("broken.png", b"no picture", "image/png")
        assert not await receive(Reply("Look.", attachments=(broken,)), "other")

        site.tokens.unpair("tv")
        await expect(page.get_by_role("alert")).to_have_text("This device was unpaired.")
        await expect(page.locator("#display")).to_be_hidden()
