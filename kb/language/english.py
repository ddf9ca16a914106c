"""Closed classes of English words. Nothing here belongs to any trade or topic."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_WORDS = _words("what whats when where which who whom whose why how")
AUXILIARIES = _words("am is are was were do does did can could will would shall should may might must has have had")
DETERMINERS = _words("a an the this that these those my our your his her its their any some each every another")
PRONOUNS = _words(
    """i me we us you u he him she it they them there myself ourselves yourself mine ours yours
    someone somebody anyone anybody something anything one ones"""
)
PREPOSITIONS = _words("of in on at to for from by with about as into onto per via under over between during within")
CONNECTIVES = _words("and or but so if then than also plus while because whether")
# Verbs that open a request in the imperative.
REQUESTS = _words(
    "show list give tell find get run prepare compare explain describe confirm send provide break check need want"
)
PLEASANTRIES = _words(
    """hi hello hey hiya greetings morning afternoon evening dear sir madam team folks guys please pls plz kindly
    thanks thank thx cheers regards sorry ok okay great cool perfect quick quickly question questions thing things
    wondering curious know help just again actually exactly really anyway btw"""
)
FUNCTION_WORDS = (
    QUESTION_WORDS
    | AUXILIARIES
    | DETERMINERS
    | PRONOUNS
    | PREPOSITIONS
    | CONNECTIVES
    | _words("be been being much many s d ll m re ve t")
)
