"""The general English of asking for figures. What belongs to a trade comes from the pack."""

import re

from kb.language.english import FUNCTION_WORDS, PLEASANTRIES, REQUESTS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _forms(text: str) -> dict[str, str]:
    return {form: forms[0] for forms in map(str.split, text.split(",")) for form in forms[1:]}


IRREGULAR = _forms(
    """sell sold sale sales seller sellers, spend spent spender spenders, buy bought, pay paid,
    make made, take took taken, bring brought,
    get got gotten, go went gone, come came, give gave given, see saw seen, send sent, hold held,
    run ran, win won, lose lost, write wrote written, build built, lend lent, drive drove driven, fly flew flown,
    teach taught, keep kept, find found, grow grew grown, begin began begun, break broke broken, meet met, do done,
    draw drew drawn, catch caught, person people, child children, man men, woman women, average avg,
    quantity qty, number num, day daily, week weekly, month monthly, quarter quarterly,
    year yearly annual annually, hour hourly, length long, weight weigh"""
)

GRAINS = _words("hour day week month quarter year")
EVERY_GRAIN = _words("hourly daily weekly monthly quarterly yearly annual annually")
AGGREGATES = _forms(
    "avg average averages averaged avg mean typical typically, sum total totals totalled sum summed, median median"
)
COUNTING = _words("many number numbers num count counts tally")
# Words for the high and the low end of any scale. Others, such as "longest", name their scale.
HIGH = _words("top best most highest largest biggest greatest maximum max leading peak")
LOW = _words("bottom worst least lowest smallest fewest minimum min")
RANKING = _words("rank ranks ranked ranking rankings leaderboard")
SORTING = _words("sort sorted ordered")
EACH = _words("by per each every between across")
SPLITTING = _words(
    "break breaks broken breakdown split splits grouped distribution distributed spread wise differ vary"
)
COMPARING = _words(
    "compare compared comparing comparison versus vs each separately respectively individually apiece side"
)
COMBINING = _words("combined combine together altogether overall grand aggregate added")
NEGATIONS = _words(
    """not no never none nor neither without except excepting excluding exclude excludes excluded outside besides
    aside apart other others non minus omit omitting ignore ignoring skip less cannot unless !="""
)
WRITING = _words(
    """add insert create update change set edit modify delete remove drop truncate alter erase wipe purge cancel
    rename replace assign reassign move transfer mark approve reject grant revoke reset merge increase decrease
    raise reduce correct fix void"""
)
# Marks of a question about rules, reasons or methods, which rows do not answer.
ADVICE = _words(
    """should must may might shall ought allowed allow permitted entitled entitlement eligible policy policies rule
    rules procedure process supposed why explain define definition meaning if"""
)
MYSELF = _words("my mine myself")
POINTING = _words("that this those these one a an my our the some particular specific certain in from for of at to")
CURRENCY = _words("dollar dollars euro euros pound pounds yen rupees bucks usd eur gbp aud cad")
MONEY = _words("money earn earns earned earning earner earners worth") | CURRENCY
MONEY_NAMES = _words("revenue turnover income price cost spend spent amount fee fees paid payment") | CURRENCY

# What any business may call a sum of money that a template names with the first word.
MONEY_SYNONYMS = {
    "revenue": "turnover takings sales",
    "sales": "revenue turnover takings",
    "cost": "spend expense expenditure outlay bill",
    "spend": "expenditure outlay",
    "expense": "spend cost expenditure outlay",
}
EARNING = _words("make bring pull generate take")
COSTS = _words("cost expense expenditure")
# Ways to ask "how much".
AMOUNTING = r"(?:adds?|added) up to|(?:comes?|came|amounts?) to|sets? us back"
# What "who" can ask for.
PEOPLE = _words(
    """person customer client guest member user employee staff worker agent rep representative salesperson manager
    owner buyer supplier vendor student teacher patient doctor driver donor author technician engineer"""
)
OFFICE = _words(
    """meeting presentation deck slide board budget pack paper offsite standup deadline boss briefing ceo cfo coo audit
    auditor hurry rush urgent urgently prepping together curious apologies call review due later soon shortly before
    head walk start finish chase wait keen bit little team finance leadership management exec executive director owner
    investor annual quarterly monthly weekly morning afternoon late bother trouble pester draft write final
    last minute"""
)
DISTINCT = _words("unique distinct different individual")
PARTICLES = _words("up out in off down back through")
# Verbs that say no more than "have" does, in every form.
LIGHT_VERBS = _words(
    """have get make take bring come go do see look put give run hold keep carry handle manage generate produce
    record log register issue place receive achieve reach hit stand end turn pull fetch display view share provide
    prepare report work exist happen occur belong perform use need want like love wonder ask tell know check find
    calculate compute remind let dig grab"""
)
FILLER = (
    (FUNCTION_WORDS - _words("under over or between while because if than"))
    | (PLEASANTRIES - _words("team morning afternoon evening"))
    | (REQUESTS - _words("explain"))
    | _words(
        """all both only also too up out down now currently current altogether ever whole entire overall across
        throughout figure figures data stats statistics result results summary overview table details info
        information amount value values level volume big large roughly approximately exact there here same instead
        alone either else far ones able possible interested id im ive lets whos hows didn don doesn isn aren wasn
        weren haven hasn hadn won single simply rundown snapshot s + ="""
    )
)
# Turns of phrase that set no condition, though their words alone would.
IDIOMS = (
    r"(?:and )?nothing (?:else|more)|no more than that|if (?:you can|you could|possible|you don not mind)"
    r"|(?:company|business|organi[sz]ation|firm) wide|(?:as|for) (?:a|the) whole(?: company| business)?"
    r"|(?:(?<=did )|(?<=has )|(?<=across ))the (?:company|business|firm)"
    r"|(?:the )?(?:whole|entire) (?:company|business|organi[sz]ation|firm)|good (?:morning|afternoon|evening)"
    r"|(?:hi|hello|hey|thanks) team|(?:many )?thanks(?: a lot| in advance| so much| very much)?|right now"
    r"|at the moment|at present|on (?:file|record|the books)|in the (?:system|database)|in terms of|when you can"
    r"|(?:as|in) (?:a )?(?:single|one) (?:number|figure)|(?:a single|one) (?:number|figure)|asap|the numbers(?! of)"
    r"|(?:different|new|another|unrelated) (?:topic|subject|question)|(?:one|a) (?:line|row)(?= per| for each| each)"
    r"|on (?:its|their) own (?:line|row)s?|may i (?:see|have|get|know)"
    r"|sorry to (?:bother|trouble|bug) you|quick one|out of (?:curiosity|interest)|any (?:idea|chance)|by the way"
    r"|(?:walk|talk|take|run) (?:me|us) through|^(?:two|three|a couple of|a few) (?:things|questions)|sets? us back"
    r"|(?:adds?|added) up to|off the top of your head|when you (?:get|have) a (?:chance|moment|minute|sec|second)"
    r"|(?:never mind|no wait|i meant?|make (?:that|it))|^no(?= )(?! need)"
)
ALL_TIME = r"(?:of |for |over )?all time|ever|to date|so far|lifetime|since (?:the beginning|we started|inception)"
# Ways to ask that a column or a breakdown be left out; the name follows.
LEAVING_OUT = (
    r"(?:leave|leaving) (?:out|off)|without|drop|skip|omit|hide|remove|no need (?:to|for)"
    r"|(?:don|do) not(?: need| want)?|not|no"
)
# What stands before and after a number, for each operator.
COMPARISONS = {
    ">=": (
        r"at least|(?:no|not) (?:less|fewer|lower) than|(?:a )?minimum(?: of)?|(?:at|equal to) or (?:above|over)"
        r"|(?:greater|more) than or equal to|>=",
        r"(?:or|and) (?:more|above|over|higher|greater|up|longer|older|larger)|\+|plus",
    ),
    "<=": (
        r"at most|(?:no|not) (?:more|greater|higher) than|up to|within|(?:a )?maximum(?: of)?"
        r"|(?:at|equal to) or (?:below|under)|(?:less|fewer) than or equal to|<=",
        r"(?:or|and) (?:less|fewer|below|under|lower|shorter|smaller)",
    ),
    ">": (
        r"over|above|(?:more|greater|higher|larger|bigger) than|exceed(?:s|ed|ing)?|in excess of|beyond|north of"
        r"|upwards of|topp(?:ed|ing)|>",
        "",
    ),
    "<": (r"under|below|beneath|(?:less|fewer|lower|smaller) than|<", ""),
    "=": (r"exactly|equal to|equals|=", ""),
}
# Comparatives that name their scale: the template must know the word, or the scale.
SCALED = {
    "longer": (">", "length duration time minutes hours days"),
    "shorter": ("<", "length duration time minutes hours days"),
    "older": (">", "age"),
    "younger": ("<", "age"),
    "heavier": (">", "weight"),
    "lighter": ("<", "weight"),
    "dearer": (">", "price cost"),
    "cheaper": ("<", "price cost"),
}
SUPERLATIVES = {
    "longest": "longer",
    "shortest": "shorter",
    "oldest": "older",
    "youngest": "younger",
    "heaviest": "heavier",
    "lightest": "lighter",
    "priciest": "dearer",
    "cheapest": "cheaper",
}


def means_all_time(words: str) -> bool:
    return bool(re.fullmatch(ALL_TIME, words))
