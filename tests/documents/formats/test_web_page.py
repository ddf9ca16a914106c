import pytest

from tests.documents.formats.files import text_of


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>x</script><noscript>x</noscript><template><p>x</p></template><!-- x -->",
        "<nav>x</nav><header>x</header><footer>x</footer><aside>x</aside><button>x</button>",
        "<div class='cookie-banner'>x</div><div id=footer>x</div><div role=navigation>x</div>",
        "<p hidden>x</p><p aria-hidden=true>x</p><del>x</del>",
        "<p style='DISPLAY : none !important'>x</p><p style='font-size:0px'>x</p><p style='left:-9999px'>x</p>",
        "<style>div > .a, #b {display: none}</style><div><p class=a>x</p><p id=b><b>x</b></p></div>",
    ],
)
def test_furniture_and_hidden_text_are_dropped(unseen):
    assert text_of("a.html", f"<body>{unseen}<p>Kept.</p>") == ["Kept."]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<title>T</title><p>a\nb<br>c &amp; <b>d</b>e", ["# T", "a b", "c & de"]),
        ("<p>x</p><main><header><h1>T</h1></header><aside>Mind</aside></main>", ["# T", "Mind"]),
        ("<style>.a.on{display:block} .a{display:none}</style><p class='a on'>y<p class=a>x", ["y"]),
        ("<style>@media print {p{display:none}}</style><p style='opacity:0.5'>y", ["y"]),
        ("<body><p>a</p></body></html><p>b</p>", ["a", "b"]),
        ("<ol start=3><li><p>a</p><ul><li>b</ul><li hidden>x<li>c</ol>", ["3. a", "   - b", "4. c"]),
        ("<ol><li>a<p><img alt=Lid><li>b</ol>", ["1. a", "2. b", "Lid"]),
        ("<div style='font-size:0'>x<p style='font-size:1rem'>y</p>x<p>x</div>", ["y"]),
        ("<p class='d-none d-md-block'>y<p class=d-none>x", ["y"]),
        ("<ol type=i><li>a<li value=4>b</ol>", ["i. a", "iv. b"]),
        ("<p>10<sup>3</sup> m", ["10³ m"]),
        ("<figure><img alt=Valve><figcaption>Figure 1</figcaption></figure>", ["Valve", "Figure 1"]),
        (
            "<table><caption>Fees</caption><tr><th rowspan=2>Zone<th colspan=2>Fee<tr><th>Day<th>Night"
            "<tr><td rowspan=2>N<td>0<td>0<tr><td><td>007</table>",
            ["Fees", "| Zone | Fee Day | Fee Night |", "| N | 0 | 0 |", "| N |  | 007 |"],
        ),
        ("<table><tr><th>Mass<td>4<tr><th>Size<td>5</table>", ["|  |  |", "| Mass | 4 |", "| Size | 5 |"]),
        ("<table><tr><td><h1>T</h1><td><p>Body</table>", ["# T", "Body"]),
        ("<meta charset=iso-8859-2><p>Łódź".encode("iso-8859-2"), ["Łódź"]),
        ("<meta charset=iso-8859-1><p>Łódź", ["Łódź"]),
        ("<meta charset=nonsense><p>Café".encode("cp1252"), ["Café"]),
    ],
)
def test_page_reads_as_shown(markup, expected):
    assert text_of("a.html", markup) == expected
