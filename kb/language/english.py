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
COURTESIES = _words(
    """hi hello hey hiya greetings sir madam please pls plz kindly thanks thank thx cheers regards sorry ok okay
    wondering curious know just actually exactly really anyway btw"""
)
# These too are small talk where they stand alone. In a question they can matter: a morning delivery, a team plan.
PLEASANTRIES = COURTESIES | _words(
    """morning afternoon evening dear team folks guys great cool perfect quick quickly question questions thing things
    help again"""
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
NEGATIONS = _words("not no never none without nor neither cannot except excluding unless non")
# Words that bring in a circumstance which an answer would have to cover.
CONDITIONS = _words("if when while unless without after before during with despite although though because since once")
MONTHS = _words("january february march april june july august september october november december")
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
FREQUENCIES = _words("hourly daily weekly fortnightly monthly quarterly annually")
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]

# Each line is an axis: the words of one pole, then those of the other. An underscore joins a phrase.
_OPPOSITES = """
maximum max highest most largest biggest longest upper greatest | minimum min lowest least smallest shortest fewest
before prior earlier | after later
increase raise higher boost upgrade | decrease reduce lower downgrade
enable activate turn_on switch_on | disable deactivate turn_off switch_off
add register enrol enroll install attach | remove delete deregister uninstall detach
open reopen | close
start begin | stop end finish expire
first earliest | last latest final
import | export
input | output
inbound incoming | outbound outgoing
indoor indoors inside interior internal | outdoor outdoors outside exterior external
domestic | international overseas abroad
buy purchase buyer | sell seller
send | receive
deposit | withdraw withdrawal
credit | debit
borrow | lend
arrive arrival | depart departure
upload | download
include | exclude
accept approve | reject decline deny
join | leave quit
over above | under below
more | less fewer
hot warm heat | cold cool
front | rear
top | bottom
weekday | weekend
summer | winter
full_time | part_time
log_in sign_in check_in opt_in move_in move_into | log_out sign_out check_out opt_out move_out
"""
OPPOSITES = tuple(tuple(map(_words, line.split("|"))) for line in _OPPOSITES.strip().splitlines())
