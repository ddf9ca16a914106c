from kb.errors import Problem


class ChatFailure(Problem):
    """The message never quotes the provider, whose errors may repeat the key or the prompt."""


class Unavailable(ChatFailure):
    """No model answered, or none may be asked. The local way takes over."""


class Unreadable(ChatFailure):
    """The model answered, with something that cannot be used."""
