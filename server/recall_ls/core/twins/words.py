"""The words that matter less, or more, when two entries are compared."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the der das den dem ein eine einen einem einer le la les el los las")

FILLERS = ARTICLES | _words(
    """
    is are am do does that please really very just actually basically simply also always currently definitely
    bitte sehr immer auch wirklich
    très toujours vraiment muy siempre también muito sempre molto
    очень всегда также тоже пожалуйста
    的 了 很 也 都 吧 呢 啊 呀 请 請 非常 比较 比較 特别 特別 总是 總是 一直 始终 始終 目前 真的 务必 務必
    とても 非常に 常に いつも 必ず 本当に です である
    매우 아주 정말 항상 언제나 반드시
    """
)
"""Any number of these may come and go."""

HARMLESS = _words(
    """
    all any every each both own its their his her our my your this these those it they we i you
    of for in on at to with as by and so then too still now again here there be been being has have
    should must usually generally typically normally often quite rather pretty much well even already ever
    strongly clearly greatly highly absolutely certainly truly totally completely entirely fully especially
    particularly explicitly consistently regularly carefully properly correctly quickly immediately automatically
    directly personally honestly obviously mostly mainly primarily strictly recently thoroughly
    full whole entire complete actual current existing usual regular standard general overall proper
    good great nice little simple plain clear short brief
    user note remember important
    是 在 会 會 要 就 还 還 又 地 得 着 过 个 個 们 們 里 时 時 通常 一般 经常 經常 已经 已經 一定 十分 应该 應該
    が を に の で も ね よ だ 普段 通常は 基本的に よく かなり
    가 를 의 에 도 꼭 늘 잘 좀 보통 주로 특히
    """
)
"""One of these may be added to a longer text. An unknown word is never harmless: it may be a name."""

CATEGORIES = _words(
    """
    project code file files folder directory database server service tool command branch version environment suite team
    app application package library framework language editor system
    """
)
"""Harmless at the end of a phrase ("the staging database"), but not before another noun ("the database server")."""

PHRASE_STARTS = _words("of for in on at to with as by and or before after from when if every each")

NEGATIONS = _words(
    "not no never without nor nicht kein keine nie pas ne non nunca não не нет ни 不 没 沒 未 别 別 非 无 無 안 못"
)
"""The word after one of these always counts: "not always" is not "not"."""

UNINFLECTED = _words(
    """
    https ftps sftps smtps imaps ldaps rediss news windows rails less unless thus plus does always perhaps
    sometimes besides pandas nodejs staging during string thing nothing something anything everything
    morning evening spring bring postgres kubernetes jenkins
    adams andreas andrews daniels edwards evans jacobs lucas matthews peters phillips richards roberts stevens williams
    """
)
"""Words whose ending is no inflection, or that name something else without it."""

BOOKKEEPING = ("added", "confidence", "confirmed", "evidence", "last_verified")
"""Attributes that say how a fact came to be recorded, and are no part of it."""
