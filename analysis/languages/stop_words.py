"""The words of each language that say nothing of a subject: grammar, and the filler of chat."""

import re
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
    ha hah heh meh
    gotcha lol lmao rofl omg wtf damn dang shit crap fuck btw fyi imo imho iirc afaik afaict tbh idk np nvm asap
    etc eg ie aka cc ps pm http https www com org
"""
# A greeting is often a whole message, too short to show its language, so these count for nothing in any.
_GREETINGS = """
    hallo moin servus danke dankeschön tschüss hola gracias saludos buenas moi moikka moro hei terve huomenta kiitos
    kiitti kiitoksia joo juu jep okei bonjour bonsoir salut coucou merci ciao buongiorno buonasera grazie hoi
    goedemorgen bedankt dankjewel cześć dzięki dziękuję olá oi valeu obrigado obrigada hej hejsan tjena okej takk
    merhaba teşekkürler привет здравствуйте спасибо дякую
"""
_CHAT = {
    "de": "bitte genau super gerne gern klar halt eigentlich vielleicht gestern leider",
    "es": "vale favor genial perfecto alguien bien chicos",
    "fi": "no ihan vaan kyl sit mut mä sä oon ois toi tää nää ku et niinku eli ehkä tosi",
    "fr": "svp stp oui ouais super quelqu accord faire faut",
    "it": "prego perfetto",
    "ko": "안녕하세요 감사합니다 고맙습니다 혹시 그냥 있습니다 합니다 입니다 같아요 있어요 오늘 내일 너무",
    "nl": "dank graag even gewoon",
    "pl": "proszę",
    "pt": "pessoal galera beleza alguém pra vc tá",
    "ru": "пожалуйста ок ага всем вообще вроде",
    "sv": "tack",
    "ja": """
        自分 今年 去年 来年 今日 明日 昨日 今回 前回 最近 最初 最後 以前 以上 以下 以外 現在 現状 場合 感じ 普通 結構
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
# These could be said of any subject. They count when discussions are compared or searched, but they name nothing.
_VAGUE = """
    issue issues problem problems question questions answer answers idea ideas example examples case cases point points
    time times day days week weeks month months year years hour hours minute minutes moment people person part parts
    monday tuesday wednesday thursday friday saturday sunday weekend night error errors
    reason reasons sense fact place end option options solution solutions approach situation difference opinion
    advice suggestion suggestions luck chance info information detail details result results sort lack purpose
    specific particular similar simple easy easier hard harder real true correct current existing multiple single
    various important useful available ready worth fun huge small large long short high low old full entire favorite
    favourite main general common original previous recent clear familiar aware fair quick proper excited exciting
    add adds added adding create creates created creating start starts started starting show shows showed showing shown
    change changed changing set check checked checking call called run runs ran running pull pulling pass passed
    talk talked talking understand remember figure figured figuring provide provides provided allow allows allowed
    allowing become becomes include includes including based follow following consider imagine expect expected assume
    assuming notice noticed appear appears exist exists require requires required bring turn turns turned play playing
    move moved stuck recommend suggest explain describe discuss discussed discussion solve solved wrote written built
    read reading write contain contains attempting involved missing grab enjoy left lost began gone ended stay stays
    non pre sub ish ness masked deal deals sorts tens dozen dozens hundred hundreds thousand thousands millions ton tons
    面倒 発生 解決 関係 関連 名前 時間 参考 情報 質問 原因 状況 正直 単純 複雑 意外 不思議 流石 有名 期待 記憶 人間 世界
    時点 対象 用意 特定 複数 直接 手元 前提 全体 別途 固有 専用 自己 判断 方針 想定 印象 雰囲気 最新 有効 追加 変更 指定
    挙動 動作 納得 同士
    申し訳 最悪 想像 意見 両方 任意 特徴 雑 某 エラー イメージ タイミング レベル パターン ケース ネタ ベース
    情况 方式 方法 时间 内容 原因 部分 方面 完成 出现 发现 开始 解决 处理 相关 主要 重要 不同 建议
"""
_VAGUE_WORDS = frozenset(_VAGUE.split())
# Japanese nouns made from verbs end in an i or e sound (見直し, 乗り換え). Other endings make verbs and adverbs.
_INFLECTED_JAPANESE = re.compile("[あかがさたなばまらわうくぐすつぬぶむるっんとにおこそろ]$")
# Where the published lists name a language otherwise than the frequency lists do.
_LIST_NAMES = {"nb": "no", "sh": "hr", "fil": "tl"}


@cache
def stop_words(language: str) -> frozenset[str]:
    """In case-folded form."""
    if language == "en":
        return frozenset((_ENGLISH + _GREETINGS).casefold().split())
    from stopwordsiso import stopwords

    commonest = (word for _, band in bands(language, ALWAYS_GRAMMAR) for word in band)
    chat = (_GREETINGS + _CHAT.get(language, "")).split()
    return frozenset(map(str.casefold, {*stopwords(_LIST_NAMES.get(language, language)), *chat, *commonest}))


def is_vague(word: str) -> bool:
    return word.lower() in _VAGUE_WORDS or _INFLECTED_JAPANESE.search(word) is not None
