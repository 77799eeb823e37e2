"""Made-up discussions whose subjects are known. Each is a list of texts, the opener first."""

import random

from analysis.model import DAY, Post

START = 1_780_272_000  # 1 June 2026

SUBJECTS = {
    "postgres": "replica vacuum index query migration schema backup database failover",
    "invoice": "VAT billing refund payment receipt tax credit customer ledger",
    "android": "notification crash tablet emulator gradle permission phone release widget",
    "hiring": "candidate interview recruiter salary offer applicant resume referral vacancy",
    "kubernetes": "pod cluster helm ingress container node autoscaler namespace sidecar",
    "newsletter": "subscriber campaign headline draft mailing audience editorial unsubscribe banner",
    "warehouse": "pallet forklift shipment inventory shelf courier barcode parcel stock",
}
OPENERS = ("Question about the {} {}: is the {} ready?", "The {} {} has trouble with the {}", "{} {} and {}, any news?")
REPLIES = ("I looked at the {} and the {}", "that depends on the {}, not the {}", "we could try the {} with the {}")
GREETINGS = (["Good morning!", "morning", "hi all"], ["Happy Friday everyone", "thanks, you too"], ["lol", "haha"])

FINNISH = {
    "sauna": [
        ["Onko sauna varattu perjantaiksi? Kiuas pitää lämmittää ajoissa", "Sauna on varattu, minä lämmitän kiukaan"],
        ["Saunan kiuas on taas rikki, kuka soittaa huoltoon?", "Minä soitan, uusi kiuas tulee saunaan ensi viikolla"],
        ["Kuka tuo saunaan pyyhkeet? Kiuas on jo kuuma", "Minä tuon pyyhkeet, sauna alkaa kuudelta"],
    ],
    "palkka": [
        ["Onko palkka jo maksettu? Verokortti ei näy järjestelmässä", "Palkka maksetaan kun verokortti on saapunut"],
        ["Minun palkka on väärin, koska verokortti on vanha", "Lähetä uusi verokortti, niin palkka korjataan"],
        ["Mihin verokortti pitää lähettää, että palkka menee oikein?", "Kirjanpitäjälle, hän laskee palkat"],
    ],
    "tulostin": [
        ["Tulostin ei toimi, koska muste on taas loppu", "Tilasin mustetta, tulostin toimii huomenna"],
        [
            "Missä on tulostimen paperi? Myös muste on vähissä",
            "Paperi ja muste ovat kaapissa, tulostin on sen vieressä",
        ],
        ["Tulostin syö paperia ja muste leviää", "Se tulostin on niin vanha, että paperi jää aina jumiin"],
    ],
}
JAPANESE = {
    "補完": [
        ["プラグインの補完が遅いです。候補の表示に時間がかかります", "補完の候補を減らす設定がありますよ"],
        ["補完の候補がポップアップに出ません", "プラグインを更新すると補完が直ります"],
        ["補完プラグインのおすすめはありますか", "候補が速く出る補完がいいですね"],
    ],
    "請求書": [
        ["今月の請求書の消費税が間違っています", "経理に請求書を確認してもらいます"],
        ["請求書の締め切りはいつですか。経理に聞きたいです", "請求書は月末までで、消費税も記載してください"],
        ["取引先から請求書が届きません", "経理が請求書の再発行を依頼しました"],
    ],
}


def about(subject, rng):
    """A question on one of `SUBJECTS` and two replies."""
    words = SUBJECTS[subject].split()
    opener = rng.choice(OPENERS).format(subject, *rng.sample(words, 2))
    return [opener, *(rng.choice(REPLIES).format(*rng.sample(words, 2)) for _ in range(2))]


def ordinary(subjects=SUBJECTS, each=6, seed=0):
    """Pairs of a subject and a discussion of it, shuffled."""
    rng = random.Random(seed)
    found = [(subject, about(subject, rng)) for subject in subjects for _ in range(each)]
    rng.shuffle(found)
    return found


def as_talks(chats, gap=DAY / 8):
    """Each chat as a talk between two people, `gap` seconds after the one before."""
    return [
        [_post(START + number * gap + place, f"U{(number + place % 2) % 5}", text) for place, text in enumerate(chat)]
        for number, chat in enumerate(chats)
    ]


def _post(time, author, text):
    return Post("C1", f"{time:.6f}", time, author, text, text)


def subjects_by_topic(subjects, topics):
    """The subjects found in each topic, sorted, as one sorted list. Perfect grouping gives each subject once, alone."""
    pairs = set(zip(subjects, topics, strict=True))
    return sorted(sorted(subject for subject, its in pairs if its == topic) for topic in set(topics) - {None})
