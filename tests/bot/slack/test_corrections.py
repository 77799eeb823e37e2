from bot.permalinks import permalink
from bot.pipeline.run import analyse
from storage.changes import relink_everything
from storage.stale import Step, redo_step
from tests.bot.slack.test_answers import titles
from tests.fake_slack import ADDRESS, pings
from tests.office import ENGINEERING, GENERAL, KOFI, MAYA, PRIYA, SAML, sample_ts


def rebuild(office):
    office.talk(
        GENERAL, [KOFI, MAYA], ["The parking garage badge readers are replaced", "Collect a new garage badge"], 0.01
    )
    with office.workspace() as workspace:
        relink_everything(workspace.db)
        redo_step(workspace.db, Step.TOPICS)
    office.catch_up()


def first_topic(office, person=PRIYA, channel=ENGINEERING):
    return office.click(office.ask("all", person, channel), "Open")


def undo_latest(office, person):
    return office.click(office.ask("corrections", person), "Undo")


def test_a_rename_outlasts_a_rebuild_names_its_maker_and_can_be_undone(office):
    before = titles(office.ask("all"))
    answer = office.fill(first_topic(office), "Rename", name="Big <!channel> plans")
    assert "Big <!channel> plans" in answer.text and not pings(answer.payload)
    rebuild(office)
    assert "Big &lt;!channel&gt; plans" in titles(office.ask("all", KOFI))
    assert "Priya" in office.ask("corrections", KOFI).text
    undo_latest(office, KOFI)
    assert titles(office.ask("all"))[0] == before[0]


def test_a_merge_is_for_admins_and_outlasts_a_rebuild(office):
    def sizes():
        return [int(b["text"]["text"].splitlines()[1].split()[0]) for b in office.ask("all").blocks if "accessory" in b]

    before, topic = sizes(), first_topic(office, MAYA)
    assert "Merge" not in first_topic(office).text
    form = office.form(topic, "Merge")
    office.slack.submit(form, {"into": form.controls[0]["options"][0]["value"]}).answer("Merged")
    rebuild(office)
    assert sizes()[0] >= before[0] + before[1]
    assert "Undo" not in office.ask("corrections").text
    undo_latest(office, MAYA)
    assert max(sizes()[:2]) < before[0] + before[1]


def test_anyone_mutes_for_themselves_and_only_admins_for_all(office):
    title = titles(office.ask("all"))[0]
    office.click(first_topic(office), "Mute for me")
    rebuild(office)
    assert title not in titles(office.ask("all")) and title in titles(office.ask("all", KOFI))
    assert "No corrections" in office.ask("corrections", KOFI).text
    topic = first_topic(office, MAYA)
    assert "Only workspace admins" in office.click(topic, "Mute for everyone", user=KOFI).text
    office.click(topic, "Mute for everyone")
    assert title not in titles(office.ask("all", KOFI))


def test_a_moved_message_stays_moved_until_undone(office):
    def opener():
        return office.ask(permalink(ADDRESS, ENGINEERING, message)).blocks[1]["text"]["text"].splitlines()[0]

    message, elsewhere = SAML, sample_ts("2026-06-25", "13:37")
    before = opener()
    answer = office.fill(
        office.ask(permalink(ADDRESS, ENGINEERING, message)), "Move to another discussion", to=elsewhere
    )
    assert "Moved" in answer.text
    rebuild(office)
    assert "upload key" in office.ask(permalink(ADDRESS, ENGINEERING, message)).text
    undo_latest(office, PRIYA)
    with office.workspace() as workspace:
        analyse(workspace)
    assert opener() == before


def test_guests_cannot_correct_even_with_a_members_buttons(office):
    guest = office.slack.add_user("Gus", guest=True)
    office.slack.invite(ENGINEERING, guest)
    assert "Rename" not in first_topic(office, guest).text
    form = office.form(first_topic(office), "Rename")
    office.slack.users[PRIYA]["is_restricted"] = True
    assert "Only full members" in office.slack.submit(form, {"name": "Mine"}).answer().text
    assert "Only full members" in office.ask("digest off", guest).text
    assert "Only full members" in office.ask("map", guest).text
    assert "Muted" in office.click(first_topic(office, guest), "Mute for me").text


def test_a_mute_can_still_be_undone_when_the_bot_has_left_the_topics_channel(office):
    topic = office.click(office.slack.shortcut(MAYA, ENGINEERING, SAML).answer(), "Open topic")
    office.click(topic, "Mute for everyone")
    office.slack.remove(ENGINEERING)
    office.sync()
    assert "Undone" in office.click(office.ask("corrections", MAYA, GENERAL), "Undo").text
