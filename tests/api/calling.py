from django.test import Client

from kb.accounts.actions import issue_token


class Api:
    """Calls /api/v1 with a new token of the user's. Each method checks the status, and gives the JSON."""

    def __init__(self, user, **token):
        self.secret = issue_token(user, actor=user, **token)
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"})

    def send(self, method, path, body=None, status=200):
        sent = {} if body is None else {"data": body, "content_type": "application/json"}
        response = getattr(self.client, method)(f"/api/v1/{path}", **sent)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def get(self, path, status=200):
        return self.send("get", path, None, status)

    def post(self, path, body=None, status=200):
        return self.send("post", path, body, status)

    def put(self, path, body, status=200):
        return self.send("put", path, body, status)

    def edit(self, path, status=200, **changes):
        """Reads a revision, and sends its content back with these changes."""
        seen = self.get(path)
        return self.put(path, {"seen_hash": seen["content_hash"], "content": seen["content"] | changes}, status)


def fault(refusal):
    return refusal["error"]["code"], refusal["error"]["field"]


def named(page, field="key"):
    return [each[field] for each in page["results"]]
