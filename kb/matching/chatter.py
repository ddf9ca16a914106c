"""Whether the words around a question are small talk, or a circumstance that could change its answer."""

from kb.language.text import sentences
from kb.matching.vectors import question_vectors

# What people say about themselves and the conversation, in any trade.
SMALL_TALK = (
    "Good morning, I hope you are well.",
    "Have a nice weekend.",
    "Sorry to bother you with this.",
    "This is probably a silly question.",
    "I have asked this before but I forgot the answer.",
    "I am new here and still learning.",
    "It is not urgent, whenever you have a moment.",
    "I am in a hurry.",
    "I have a couple of questions.",
    "My name is Alex.",
    "Thanks for your help, Sam.",
    "This is about ticket 12345.",
    "My reference number is AB-6789.",
    "I tried to phone but waited on hold for ages.",
    "I could not find this on the website.",
    "I am asking for a colleague who is away today.",
    "I have a customer on the phone.",
    "My boss asked me to find out.",
    "I am putting together a report for a meeting this afternoon.",
    "I am filling in some paperwork.",
    "I am writing from the train on my phone.",
    "What a long day, I need a coffee.",
    "The weather is terrible today.",
    "I have been a happy customer for years.",
)


def circumstance(context: str, core: str) -> float:
    """For the sentence of the context that is most so: how much nearer it is to the question than to small talk."""
    vectors = question_vectors([core, *(context[start:end] for start, end in sentences(context))])
    small_talk = (vectors[1:] @ question_vectors(SMALL_TALK).T).max(axis=1)
    return float((vectors[1:] @ vectors[0] - small_talk).max())
