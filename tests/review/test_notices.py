from django.urls import reverse

from kb.accounts.models import User
from kb.review import publishing
from kb.review.models import Notice
from kb.review.notices import notices_for, tell
from tests.content import publish
from tests.review.console.pages import QA, as_user


def suspended(key, **about):
    revision = publish("qa", key, **QA, **about)
    publishing.suspend(revision, actor=User.objects.operator(), cause="It <no> longer holds.", because_of=revision.item)
    return revision


def told(revision):
    return {notice.to.username for notice in Notice.objects.filter(revision=revision)}


def test_the_author_is_told_or_else_every_writer_who_may_see_the_item(author, reviewer, person):
    colleague = person("colleague", roles=["author"])
    assert told(suspended("own", by=author)) == {"author"}
    assert told(suspended("imported")) == {"author", "colleague"}
    assert told(suspended("restricted", groups=["sales"])) == {"author"}
    orphan = publish("qa", "orphan", by=colleague, **QA)
    User.objects.filter(pk=colleague.pk).update(is_active=False)
    orphan.author.refresh_from_db()
    publishing.suspend(orphan, actor=User.objects.operator(), cause="Gone.", because_of=orphan.item)
    assert told(orphan) == {"author"}
    author.groups.clear()
    assert {notice.revision.item.key for notice in notices_for(author)} == {"own", "imported", "orphan"}


def test_each_person_marks_only_their_own_as_read(author, person):
    colleague = person("colleague", roles=["author"])
    suspended("one"), suspended("two")
    client, url = as_user(author), reverse("console:notices")
    page = client.get(url)
    assert ">2 new<" in page.text and "It &lt;no&gt; longer holds." in page.text
    client.post(url, {"one": notices_for(colleague).first().pk})
    assert ">1 new<" in client.post(url, {"one": notices_for(author).first().pk}, follow=True).text
    client.post(url, {"up_to": Notice.objects.latest("pk").pk})
    assert [notice.to for notice in Notice.objects.filter(read_at=None)] == [colleague, colleague]


def test_an_asker_reads_their_own_notices_and_follows_them(asker, outsider):
    tell([asker], "Answered", "Your <question> has an answer.", path="/agents/desk/")
    page = as_user(asker).get(reverse("console:notices"), {"q": "answered"}).text
    assert "Your &lt;question&gt; has an answer." in page and 'href="/agents/desk/"' in page
    assert "No notices" in as_user(outsider).get(reverse("console:notices")).text
