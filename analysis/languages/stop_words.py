"""The words of each language that say nothing of a subject: grammar, and the filler of chat."""

from functools import cache

from analysis.languages.frequencies import bands

# A word used once in every thousand is grammar or as good as, whether or not a list has it.
ALWAYS_GRAMMAR = 6.0

# Published English lists hold words such as "page", "test" and "computer", which are subjects at work.
_ENGLISH = """
    a an the this that these those some any each every either neither both all none no not nor another other others
    such same own much many more most less least few fewer several enough lot lots bunch couple bit
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves one ones two three four five first second third
    someone somebody something somewhere somehow sometime sometimes somewhat anyone anybody anything anywhere anyway
    anyways anyhow anymore everyone everybody everything everywhere nobody nothing nowhere else elsewhere
    who whom whose what which when where why how whoever whatever whichever whenever wherever however whether
    about above across after against along alongside among amongst around as at away back before behind below beside
    besides between beyond by despite down during except for from in inside into like near of off on onto out outside
    over per since through throughout thru till to toward towards under unless unlike until up upon versus via vs with
    within without and but or so yet if because although though while whilst whereas than then thus therefore hence
    instead otherwise rather also too plus regarding regardless according depending
    am is are was were be been being have has had having do does did done doing can cannot could may might must shall
    should will would ought ll ve re don doesn didn isn aren wasn weren hasn haven hadn won wouldn couldn shouldn ain
    im ive dont doesnt didnt isnt arent wasnt havent hasnt wont cant wouldnt couldnt shouldnt thats theres whats youre
    theyre gonna wanna gotta kinda sorta dunno lemme
    here there now today tomorrow yesterday tonight soon later earlier ago already still again ever never always often
    usually once twice just only even very really quite pretty fairly almost well far further together ahead
    actually basically apparently certainly clearly completely currently definitely easily entirely especially
    essentially eventually exactly absolutely finally generally honestly hopefully ideally initially kindly largely
    likely literally mainly maybe mostly naturally necessarily normally obviously originally particularly perhaps
    personally possibly potentially previously probably recently relatively seriously simply slightly specifically
    totally truly typically ultimately unfortunately fortunately indeed super
    get gets got gotten getting go goes went gone going come comes came coming make makes made making take takes took
    taken taking give gives gave given giving put puts putting let lets letting keep keeps kept keeping
    use uses used using try tries tried trying want wants wanted wanting need needs needed needing
    know knows knew known knowing think thinks thought thoughts thinking see sees saw seen seeing look looks looked
    looking say says said saying tell tells told telling ask asks asked asking seem seems seemed feel feels felt
    feeling mean means meant guess guessing suppose supposed believe hope hoping wish wonder wondered wondering
    find finds found happen happens happened happening sounds liked likes love loved loves agree agreed
    work works worked working help helps helped helpful appreciate appreciated mention mentioned heard hear
    thing things stuff way ways kind kinds able sure possible different certain actual whole
    good better best great nice cool awesome amazing fine perfect excellent fantastic wonderful interesting interested
    bad weird strange curious glad happy sorry right wrong little big new next last
    hi hello hey heya hiya howdy morning afternoon evening bye goodbye cheers welcome thanks thank thx thanx ty tia
    please pls plz congrats congratulations folks guys guy dude yall ya dear
    yes yeah yea yep yup yah nope nah ok okay alright oh ooh ah aha ahh aw eh er um uh huh hm hmm ugh oops wow whoa yay
    gotcha lol lmao rofl omg wtf damn dang shit crap fuck btw fyi imo imho iirc afaik afaict tbh idk np nvm asap
    etc eg ie aka cc ps pm http https www com org
"""
_CHAT = {
    "de": "hallo moin servus danke dankeschön bitte tschüss genau super gerne gern klar halt eigentlich vielleicht",
    "es": "hola gracias saludos vale favor genial perfecto alguien bien chicos",
    "fi": "moi moikka hei terve huomenta kiitos kiitti kiitoksia joo juu jep no okei ihan vaan kyl sit mut mä sä oon"
    " ois toi tää nää ku et niinku eli ehkä tosi",
    "fr": "bonjour bonsoir salut coucou merci svp stp oui ouais super quelqu accord faire faut",
    "it": "ciao buongiorno buonasera grazie prego perfetto",
    "ko": "안녕하세요 감사합니다 고맙습니다 혹시 그냥 있습니다 합니다 입니다 같아요 같습니다 있어요",
    "nl": "hoi hallo goedemorgen bedankt dank dankjewel graag even gewoon",
    "pl": "cześć hej dzięki dziękuję proszę",
    "pt": "olá oi valeu pessoal galera beleza alguém pra vc tá",
    "ru": "привет здравствуйте спасибо пожалуйста ок ага всем вообще вроде",
    "sv": "hej hejsan tjena tack okej",
    "ja": """
        自分 今日 明日 昨日 今回 前回 最近 最初 最後 以前 以上 以下 以外 現在 現状 場合 感じ 普通 結構
        全然 全部 多分 一応 一番 一緒 本当 実際 絶対 確か 色々 大丈夫 必要 可能 無理 簡単 便利 大変
        最高 意味 理由 部分 程度 基本 個人 自体 結局 結果 状態 内容 方法 問題 了解 失礼 疲れ様 お疲れ様
        お願い 皆様 気持ち 出来 出来る 毎回 一旦 若干 是非 勝手 微妙 完全 適当 同様 当時 今度 今後 仕方
        丁度 沢山 面白 素晴 大体 一度 一回 普段 予定 存在 対応 確認 理解 利用 使用 マジ ダメ ホント
        アレ コレ ソレ ヤツ オレ ボク ワイ スゴ ヤバ イイ ナイス デス マス アリ ナシ
    """,
    "zh": """
        你好 您好 谢谢 感谢 多谢 请问 好的 好像 没有 现在 已经 可能 知道 进行 不能 认为 需要 使用 应该 不会 真的 这种
        必须 觉得 起来 希望 一定 不要 一起 看到 今天 明天 昨天 一直 东西 之后 之前 目前 这是 很多 非常 有人 一次 一点
        一下 直接 事情 比较 正在 以后 是否 感觉 其实 是不是 有没有 问题 看看 收到 辛苦 有点 还要 两个 几个 每个
    """,
}
# Where the published lists name a language otherwise than the frequency lists do.
_LIST_NAMES = {"nb": "no", "sh": "hr", "fil": "tl"}


@cache
def stop_words(language: str) -> frozenset[str]:
    """In case-folded form."""
    if language == "en":
        return frozenset(_ENGLISH.split())
    from stopwordsiso import stopwords

    commonest = (word for _, band in bands(language, ALWAYS_GRAMMAR) for word in band)
    listed = {*stopwords(_LIST_NAMES.get(language, language)), *_CHAT.get(language, "").split(), *commonest}
    return frozenset(map(str.casefold, listed))
