import re
from itertools import product

from playwright.sync_api import expect

from analysis.model import Channel
from analysis.topics.model import Membership
from bot.audience import whole_store
from bot.map import map_html
from bot.periods import ALL_TIME
from bot.pipeline.run import analyse
from storage.activity import active_discussions
from storage.topics import save_topics

NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def picture(page):
    page.evaluate(NEXT_FRAME)
    return page.locator("#map").evaluate("canvas => canvas.toDataURL()")


def point_at_a_circle(page):
    """Returns where the pointer is, and the title that the map shows for that place."""
    for x, y in product(range(450, 800, 30), range(370, 600, 30)):
        page.mouse.move(x, y)
        if page.locator("#tip").is_visible():
            return x, y, page.locator("#tip .name").text_content()
    raise AssertionError("no circle near the middle")


def test_clicks_lead_from_topics_down_to_a_message_with_its_permalink(sample, draw, visit):
    page = visit(draw())
    expect(page).to_have_title("What we talked about: 1 Jun 2026 to 28 Jun 2026")
    overview = picture(page)
    while not page.locator(".message").count():
        x, y, title = point_at_a_circle(page)
        page.mouse.click(x, y)
        expect(page.locator("#title")).to_have_text(title)
    assert picture(page) != overview
    page.mouse.click(*point_at_a_circle(page)[:2])
    expect(page.locator(".chosen a")).to_have_attribute("href", re.compile(r"^https://slack.com/archives/C\w+/p\d{16}"))
    page.get_by_role("button", name="All topics").click()
    assert picture(page) == overview


def test_the_wheel_zooms_into_a_circle_and_out_again(sample, draw, visit):
    page = visit(draw())
    title = point_at_a_circle(page)[2]
    page.mouse.wheel(0, -900)
    expect(page.locator("#trail button, #title")).to_contain_text(["All topics", title])
    page.mouse.wheel(0, 3000)
    expect(page.locator("#title")).to_have_text("All topics")


def test_the_keyboard_alone_reaches_a_message_and_comes_back(sample, draw, visit):
    page = visit(draw())
    second = page.locator(".entry .name").nth(1).text_content()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#title")).to_have_text(second)
    page.keyboard.press("Escape")
    expect(page.locator(".entry").nth(1)).to_be_focused()
    page.keyboard.type("/minefield")
    for key in ("Enter", "Enter", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".message a").first).to_be_focused()
    expect(page.locator("#list")).to_contain_text("never write SAML yourself")


def test_search_finds_replies_and_small_talk(sample, draw, visit):
    page = visit(draw())
    everything = picture(page)
    page.fill("#search", "CUSTARD tarts")
    expect(page.locator(".entry")).to_have_count(1)
    expect(page.locator(".entry mark")).to_have_text(["custard", "tarts"])
    assert picture(page) != everything
    page.fill("#search", "dumplings")
    expect(page.locator(".entry")).to_contain_text("#random")
    page.fill("#search", "(no such [thing")
    expect(page.locator("#list")).to_have_text("Nothing here matches.")


def test_channel_and_timeline_narrow_the_map(sample, draw, visit):
    page = visit(draw())
    counts, everything = page.locator("#counts"), page.locator("#counts").text_content()
    page.select_option("#channel", "random")
    page.get_by_label("2 Jun 2026: 4 messages", exact=True).click()
    expect(counts).to_contain_text("· 4 messages")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#range")).to_have_text("Showing 2 Jun 2026 to 4 Jun 2026")
    expect(counts).to_contain_text("· 8 messages")
    page.get_by_text("Clear filters").click()
    expect(counts).to_have_text(everything)
    page.locator("#bars button").nth(21).drag_to(page.locator("#bars button").nth(27))
    expect(page.locator("#range")).to_have_text("Showing 22 Jun 2026 to 28 Jun 2026")


def test_the_theme_follows_the_system_until_it_is_switched(add_threads, draw, visit):
    add_threads([["Where is the invoice?", "In the drive"]])
    page = visit(draw(openers_only=True))
    light = picture(page)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    assert picture(page) != light
    page.get_by_role("button", name="Light").click()
    assert picture(page) == light


def test_message_text_stays_text(add_threads, draw, visit):
    typed = '</script><!-- <img src="x.png" onerror="document.title=1"> <b>bold</b> $data ${script} \u2028 日本語'
    escaped = typed.replace("<", "&lt;").replace(">", "&gt;")
    add_threads([[escaped, f"```{escaped}```"]])
    page = visit(draw())
    page.fill("#search", "<img")
    page.locator(".entry").click()
    expect(page.locator(".message p, .message pre")).to_have_text([typed, typed])
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("meta[http-equiv]")).to_have_attribute("content", re.compile("^default-src 'none'"))


def test_an_empty_period_says_so(draw, visit):
    expect(visit(draw()).locator("#list")).to_have_text("Nobody wrote anything in this period.")


def test_a_busy_month_draws_and_lists_only_what_is_in_view(workspace, add_threads, visit):
    subjects = ["invoice", "calendar", "hotel", "android", "postgres", "pricing", "certificate", "interview"]
    for subject in subjects:
        add_threads([[f"{subject} question {n}", *["a reply"] * 14] for n in range(250)], Channel(subject, subject))
    analyse(workspace)
    found = active_discussions(workspace.db, workspace.channels, ALL_TIME)
    topics = {each.discussion: Membership(1 + n % 79 if n % 2 else 100, False) for n, each in enumerate(found)}
    save_topics(workspace.db, topics, {each.topic: True for each in topics.values()})
    page = visit(map_html(workspace, whole_store(workspace.channels), ALL_TIME, openers_only=False))
    expect(page.locator("#counts")).to_contain_text("30,000 messages")
    expect(page.locator(".entry.group").first).to_be_visible()
    page.evaluate(NEXT_FRAME)
    page.evaluate("window.arcs = 0; CanvasRenderingContext2D.prototype.arc = () => window.arcs++; null")
    page.fill("#search", "question")
    page.evaluate(NEXT_FRAME)
    assert 0 < page.evaluate("arcs") < 500
    expect(page.locator(".entry")).to_have_count(100)
    page.get_by_text("Show more").click()
    expect(page.locator(".entry")).to_have_count(200)
    page.get_by_text("Clear filters").click()
    while page.locator(".entry:is(.group, .topic)").count():
        page.locator(".entry").first.click()
    expect(page.locator(".entry").first).to_contain_text("From 2026-06")
