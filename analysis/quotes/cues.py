"""Turns of phrase that show what a sentence is doing. They refine choices that work in any language without them.

A gap in a pattern is bounded or anchored, so that none takes quadratic time.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    """White space around `|` is layout, and an apostrophe may be curly or left out."""
    return re.compile(
        re.sub(r"\s*\|\s*|\n\s*", lambda gap: gap[0].strip(), pattern).replace("'", "['’]?"), re.IGNORECASE
    )


_HELLO = r"""hi+ | he+y+a? | hello+ | hiya | howdy | yo | greetings | dear | (good )?(morning|afternoon|evening) | hola
    | hallo | bonjour | salut | ciao | olá | moi | hei | hej | привет"""
_EVERYONE = r"""ya?'a?ll | all | every(one|body) | there | guys | folks | team | gang | friends | people | peeps | devs
    | again | @here | @channel | a todos | à tous | zusammen | kaikki | всем"""

# What comes before the point, and can be cut off it.
PREAMBLE = _cue(rf"""
    (?:(({_HELLO})\b,?( ({_EVERYONE})\b)+ | ({_HELLO})( [\w@.]{{1,25}}){{0,2}}(?=[,:!]|\s[-–—]) | ({_HELLO})(?=\s)
    | (an? )?((quick|dumb|stupid|silly|random|newbie|noob|another|general) ){{0,2}}
    (question|query|q)(?=[,:!.]|\s[-–—]|$)
    | (@here|@channel|fyi|btw|ok(ay)?|so|also|sorry|unrelated)(?=[,:!]) | @here | @channel | (guys|folks|everyone)(?=,)
    | [\[【]質問[\]】] | (こんにちは|こんばんは|すみません|すいません|質問です|お疲れ様です
    | 大家好|你好)(?=[、，:：\s]))[\s,:!.、，：–—-]*)+""")
# A sentence about the asking, not about the subject.
COURTESY = _cue(rf"""
    ^({_HELLO})\b.{{0,30}}$ | ^(sorry|apolog\w+|forgive|excuse|pardon)\b[^,?]*$
    | \b(wrong|right|correct|best) (channel|place to)\b | \bin advance\b
    | ^any (help|advice|input|insights?|pointers)\b | ^(many )?thank | \bhope (you|every|all|y'all)
    | ^happy (mon|tues|wednes|thurs|fri)day | \b(i'm|i am)( \w+)? (new|a newbie|a beginner|a noob)\b[^?]{{0,40}}$
    | \bbeen (asked|answered|posted|shared|discussed)\b[^?]{{0,25}}\??$
    | \b(have|got) (an?|two|\d|some)( \w+){{0,2}} questions?\W*$
    | ^(よろしく|宜しく|はじめまして|初めまして|こんにちは|こんばんは|お疲れ様) | (質問|失礼)(です|します|させて)""")
NEED = _cue(r"""
    \b(trying to | (i|we)('d| would)? (need|want|like) to | looking (for|to)
    | (is|are|does|do|did)(n't| not) \w*(work|load|show) | can't | cannot | unable to
    | (an?|this) (error|issue|problem|bug) | (trouble|issues|problems) \w+ | fail(s|ed|ing) | broken)\b | したい
    | できません | エラー""")

# Questions that are often typed without a question mark.
ASKING = _cue(r"""
    ^((does|has|is|did|can) )?any(one|body)( else| here)? (know|have|has|had|seen|tried|using|getting|having)
    | ^(is there (an?|any) | is it possible | are there any | how (do|can|would|should) (i|we)
    | can some(one|body))\b | \b(i'm|i am|i was) wondering (if|whether|how)
    | (ですか|ますか|でしょうか|ませんか|ですかね|ますかね|ましたっけ|ですっけ|吗)[。.…]*$""")
# Put to the room: the writer wants an answer from whoever has one.
APPEAL = _cue(r"""
    \b(any(one|body) | some(one|body) | is there | are there | is it possible
    | any (ideas?|way|plans?|suggestions?|thoughts|tips) | (do|can|could|should|would|am|are) (i|we)
    | (can|could) you | wondering)\b | ですか | ますか | でしょうか | ませんか | 请问""")
RHETORICAL = _cue(r"""
    (^|, ?|\.\. ?)(right|eh|huh|no|yes|maybe|perhaps|really|seriously|ok(ay)?|isn't it|amirite|am i right)[?!]+$
    | ^(who (knew|cares|needs|doesn't|would have|else is (excited|ready)) | guess wh | (did )?you know (that|what)
    | did you know | isn't (it|that|this) | wouldn't (it|that) be | how (cool|great|awesome|hard|about|bout|come)
    | why not | why would any | what could (possibly )?go | what (the|year is|kind of \w+ (uses|does))
    | (are )?you (kidding|serious) | can you (believe|imagine) | (ever|have you ever) (wonder|want|wish)
    | remember (when|that) | (want|ready|need|looking) (to|for)\b.{0,80}\b(your|our)
    | how('s| is| are| was) (it going|every|you|your|y'all) | what's up | is it (friday|the weekend))\b | \bwtf\b
    | のでは[?？] | いかが(だった|でした) | (?<![すかんうけ])(?<=[ぁ-ん])(?<!すね)(?<!かね)(?<!よね)[?？]""")
# Leans on something said before.
FOLLOW_UP = _cue(r"""
    ^(and | but | or | also | so(?=\s\w+\s\w+\?) | then | oh+ | ah+ | hm+ | yes | yeah? | yep | yup | no(?! matter)
    | nope | ok(ay)? | wait | lol | haha\w* | cool | nice | perfect | awesome | exactly | same | like | what about
    | (do )?you mean | thanks? | that | alternatively | otherwise | \^+)(?!\w) | ^(あ[、ー] | なるほど | それ | でも
    | じゃあ)""")
# Advice, or a request for details, from somebody who is answering.
ADVICE = _cue(r"""
    ^((have|did) you (tr(y|ied)|check|look|set|add|clear)
    | are you (using|sure|trying|looking|getting|seeing|able|still)
    | (can|could|would) you (not|just|share|send|post|paste|show|try|dm|give me|provide|use) | (can|could)n't you
    | why (don't|do) you | what (are|do) you (trying|mean|get|see) | what('s| is| does) your | is your | maybe
    | perhaps | try | you (can|could|need|should|might|have to|'ll))""")
RESPONSE = _cue(r"""
    ^(yes | yeah? | yep | yup | no | nope | not (that|yet|sure|really|currently|at) | sure | same | me too | \+1
    | afaik | unfortunately | i (do(n't| not) )?(think|believe|know)
    | i (do|have|did|can|would|had|use)\b(?! a question) | do you have | i'd | it | that | there('s| is| are) | you
    | use | just | check | should | probably | good question | looks like | sounds like)\b | ^(はい | いいえ | それ
    | たぶん | 多分)""")
# Makes little sense without the sentence before it.
LEANING = _cue(r"""
    ^(it|they|these|those|which|is that|is this)\b | \bright direction\b | \b(any|some) (thoughts|insights?)\b
    | \b(this|that|these|those|them)( \w+)?[?\s]{0,3}\?$ | \babove\b
    | \b(do|doing|fix|achieve|accomplish|solve) (this|that|it)\b
    | ^(\w+ ){0,3}(any|an|other) (\w+ )?(ideas?|thoughts|suggestions?|tips|advice|examples?|help|clues?|pointers)\W*$
    | \b(help( me)?|missing( something)?|wrong|why)\W*$""")

SOLVED = _cue(r"""
    \b(never ?mind | nvm | nm | disregard | ignore (me|this|that) | figured (it|this|that)( \w+)? out | figured out
    | (solved|fixed|sorted|resolved|cleared) (it|this|that) | found it
    | (got|have) (it|this) (to work|working|fixed|sorted)
    | found (the|a|my) (answer|solution|issue|problem|fix|cause|bug|workaround|way) | turn(s|ed) out
    | answer(ed|ing) my own | (works|working|back up) (now|again) | did the trick | (problem|issue) solved
    | false alarm)\b | ^(solved|fixed|resolved)\b | 解決しました | 自己解決 | 直りました | だけ(でした|だった)
    | ことにしました | 失礼しました | なんでもな | 解決した | 解决了""")
WORKED = _cue(r"""
    \b((that|this|it|which) (totally |actually )?(worked|works|fixed|solved|did it|did the trick|was it)
    | (worked|works) (great|perfectly|like a|now) | working now | that's it | that'll do | exactly what i
    | just what i | life ?saver | (that's|that is) perfect)\b | ^(perfect|bingo|worked|works)\b | できました
    | 解決しました | 直りました | 動きました | いけました | うまくいきました | 解决了""")
THANKS = _cue(r"""
    \b(thanks? | thx | tx | ty | ta | cheers | gracias | merci | danke | grazie | obrigad[oa] | kiitos | tack
    | bedankt | dzięki | спасибо)\b | ありがと | あざ[す！] | 谢谢 | 감사""")
# The matter is still open, whatever thanks go with it.
DOUBT = _cue(r"""
    [?？] | \b(but | haven't | either
    | however | although | myself | though | still | anyways? | unfortunately | no luck
    | (does|did|is|wo|was)(n't| not) \w*(work|help|seem) | not work\w* | hop(e|ing)
    | (i'll|i will|will|let me|gonna|going to) (\w+ )?(try|check|look|give|test|see|take|ask|reach|dig|have|keep)
    | (i|we) tried | if (that|this|it|i) | not (what|quite|exactly|sure)
    | for (your attention|trying|looking|offering|checking|the (offer|feedback)) | i thought | already)\b | てみます
    | ですが | けど""")
VERDICT = _cue(r"^(yes | yeah? | yep | yup | no | nope | not (yet|currently|possible))\b")
HEDGE = _cue(r"""
    [?？] | \b(maybe | perhaps | might | i (guess|think|believe|wish|agree|hope|know|have|had|was) | probably | lol
    | too | same | sure)\b""")
NO_ANSWER = _cue(r"""
    \b(not (\w+ )?sure | no (idea|clue) | (don't|do not) know | dunno | can't (remember|recall) | forgot
    | same (here|issue|problem|question) | me too
    | curious | following | wondering
    | (i|we)('ll| will| can) (\w+ )?(look|check|ask|take|find|dig|see|get|help|ping|pass|send|let)
    | will (look|check|dig) | let me (check|look|see|ask|find) | looking into | will \w+ (soon|later|shortly)
    | (dm|pm|ping|message|send) me | good luck | no prob\w* | welcome)\b | ^np\b | \bcc\b | わかりません
    | 分かりません | てみます""")
FIXED = _cue(r"""
    \b((is|are|been|it's|that's|should be|should now be) (now |all )?(fixed|resolved)
    (?! (by|to|at|of|with|width|height|in place|in a|position|soon|again))
    | (fix|patch) (is|has been|was) (now )?(live|out|deployed|merged|released|in)
    | (pushed|deployed|merged|shipped|released) (a|the) fix)\b | ^((fixed|resolved)( now| in\b|[.!:]|$)
    | root cause | rolled back) | 修正しました | (?<![見り])直しました""")
DECIDED = _cue(r"""
    ^((ok(ay)?|so|right|agreed|then),? )?((we|we've|we have) (decided|agreed) | (decision|decided|agreed):
    | let's (go with|do|make|use|keep|drop|switch|move|stick) | (we'll |we will |we're |we are )go(ing)? with
    | going with | go ahead with | ship it | (\w+ ){1,2}it is(?=[,.!]))""")
UNREAL = _cue(r"""
    [?？] | \b(if | when | once | until | unless | whether | hope\w* | not | never | haven't | hasn't | thought
    | supposed)\b""")
WITHDRAWN = _cue(r"""
    \b(edit|update)\b\W.{0,60}\b(solved|fixed|figured|found|works|got it)
    | \b(never ?mind|nvm|just kidding|jk|asking for a friend)\b""")
REOPENED = _cue(r"""
    \b(still (not|broken|fail\w*|happen\w*|see\w*|get\w*|does|is|no) | (broken|failing|happening|down) again
    | spoke too soon | (it's|it is|is|are) back(?! up| to| on| in) | (does|did)(n't| not) (work|help|fix)
    | scratch that | but (now|the problem))""")
