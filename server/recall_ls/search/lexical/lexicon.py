"""What keyword matching knows of languages.

Stop words are words of grammar. They are indexed, but count only in a query that has nothing else.
"""

import re

_ENGLISH = """
a about above after again against all also although am an and another any anything are around as at be because been
before being below between both but by can cannot could did do does doing done down during each either else ever every
everything few for from further had has have having he her here hers herself him himself his how i if in into is it its
itself just let may me might more most much must my myself neither no nor not now of off on once only onto or other our
ours ourselves out over own please same shall she should so some someone something such than that the their theirs them
themselves then there these they this those though through to too under until up upon us very via was we were what when
whenever where whether which while who whom whose why will with within without would yet you your yours yourself
"""
_CHINESE = """
什么 怎么 怎样 如何 为何 哪些 哪个 哪里 多少 是否 可以 应该 需要 时候 一下 一个 一些 一直 已经 现在 因为 所以 如果 但是
关于 以及 帮我 帮忙 请问 看看 没有
"""

ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())
STOP_WORDS = ENGLISH_STOP_WORDS | frozenset(_CHINESE.split())

INTERJECTIONS = frozenset(("ok", "okay", "yes", "yeah", "yep", "nope", "hm", "hmm"))
"""Typed in many languages, and missing from lists that were made from edited prose."""

STOP_CHARACTERS = frozenset(
    "的了是在和与及或我你他她它们这那个吗呢吧啊呀么什怎哪谁就都也还又把被给让该不有很太得着之而从请帮"
    "のはがをにでともへかやですまたてしいるな"
    "은는이가을를에의와과도"
)

# The particles of Korean nouns, and the endings of verbs that are made from nouns.
KOREAN_ENDING = re.compile(
    "(?<=[가-힣]{2})(?:[하합했해한할함되됩됐돼된될입][가-힣]{0,4}|(?:에서|에게|으로|부터|까지|처럼|보다|로|들)[은는을도의이]?)$"
)

# Forms that no stemmer brings back to their word. Those that are also another word (`left`, `saw`) are not listed.
_IRREGULAR = """
became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come
caught:catch children:child chose:choose chosen:choose drank:drink drawn:draw drew:draw driven:drive drove:drive ate:eat
eaten:eat felt:feel flew:fly flown:fly forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give
given:give goes:go gone:go went:go got:get grew:grow grown:grow heard:hear held:hold hid:hide hidden:hide indices:index
kept:keep knew:know known:know lost:lose made:make meant:mean men:man met:meet paid:pay ran:run said:say sang:sing
seen:see sent:send shown:show slept:sleep sold:sell spent:spend spoke:speak spoken:speak swam:swim taken:take took:take
taught:teach thought:think threw:throw thrown:throw told:tell women:woman won:win wore:wear written:write wrote:write
"""
IRREGULAR = dict(pair.split(":") for pair in _IRREGULAR.split())
