"""For each check, variations of the shop page that it must flag, and ones that must not trouble any check."""

from dataclasses import dataclass

from tests.engine.lab import SHOP, add, page


@dataclass
class Case:
    name: str
    css: str = ""
    js: str = ""
    says: str = ""  # part of the description
    expect: tuple = ()
    is_used: bool = False  # its controls are tried
    html: str = SHOP


VISIBLE = ".price{font-weight:700}"
BADGE = ".card{position:relative}.badge{position:absolute;background:#991b1b;color:#fff;padding:6px 12px}"
BAR = ".bar{position:fixed;left:0;right:0;bottom:0;height:60px;line-height:60px;background:#111;color:#fff}"
NOTICE = "<div class=bar>Free delivery <button onclick=this.parentNode.remove()>Close</button></div>"
REWORD = "document.querySelector('h1').textContent = 'New tea';"
DIALOG = (
    ".veil{position:fixed;inset:0;background:#000a}.box{margin:100px auto;width:300px;padding:20px;background:#fff}"
)


WAVE = page(
    "<header><h1>Tea</h1></header><svg viewBox='0 0 9 1'><path d='M0 0H9V1z'/></svg><p>By post</p>",
    "header{padding:16px;background:#14532d;color:#fff}svg{display:block;fill:#14532d}",
)
PHOTO = page("<header><h1>Tea</h1></header>", "header{padding:40px;color:#fff;background:url(/photo.png) 0/cover}")
TICK = page(
    "<label><span>Send me offers</span></label>",
    "label{display:block;position:relative;margin:16px;padding-left:28px}"
    "label::before{content:'';position:absolute;left:0;top:4px;width:16px;height:16px;background:#111}",
)
SIDEBAR = page(
    "<aside></aside><h1>Dashboards</h1>",
    "aside{position:fixed;inset:0 auto 0 0;width:180px;background:#ddd}h1{margin-left:210px;font-size:18px}",
)
FIXED_HEADER = page(
    "<nav><b>Shop</b></nav><h1>Black Teas Find Kind Folk</h1><main>" + "<p>Loose leaves by post</p>" * 30 + "</main>",
    "nav{position:fixed;inset:0 0 auto;background:#111;color:#fff}b{display:block;height:40px}"
    "h1{margin:60px 100px 0;font:32px/1 Arial}main{margin:0 100px}",
)
AFLOAT = ".box{position:fixed;top:140px;left:160px;width:200px;padding:20px;background:#fde68a}"
FORM = page(
    "<form><h2 class=title>Join us</h2><p class=row><input class=own placeholder=Name></p>"
    "<p class=row><input class=own placeholder=Town></p><div class=foot><button>Join</button></div></form>",
    "form{margin:24px}input{border:1px solid #555}.own{border-radius:6px;padding:8px}small{display:block}",
)


def add_to_each(where, html):
    return f"document.querySelectorAll('{where}').forEach(one => one.insertAdjacentHTML('beforeend', '{html}'))"


def say(text):
    return f"document.querySelector('h1').textContent = '{text}'"


# check: (broken cases, clean cases)
CASES = {
    "contrast": (
        [
            Case("dark card", ".green{background:#1e293b}", says="#1f2937 on #1e293b"),
            Case("dark text on a photo", ".hero h1{color:#222}", says="on #111827"),
            Case("light photo", ".hero{background-image:url(/light.png)}", says="#ffffff on #f1f5f9"),
            Case("gradient", ".hero{background:linear-gradient(90deg,#fff 50%,#000)}", says="at least"),
            Case("opacity", ".tale{opacity:.2}", says="has a contrast of"),
            Case("oklch", ".tale{color:oklch(0.95 0.02 250)}", says=".tale"),
            Case("placeholder", ".email::placeholder{color:#eee}", says="Your email"),
            Case(
                "pale gradient text",
                ".story h3{background:linear-gradient(#fef9c3,#fff);background-clip:text;color:transparent}",
            ),
            Case(
                "text of a pseudo-element",
                ".terms{font-size:0}.terms::after{content:'Terms';font-size:16px;color:#eee}",
            ),
            Case(
                "dark on dark", ".seal{background:#1f2937;box-shadow:0 0 0 4px #1f2937}", says="can no longer be told"
            ),
            Case("green on magenta", ".gift{background:#d000d0;color:#0f0}", says="vibrates"),
            Case("red on blue", ".gift{background:#00f;color:#f00}", says="vibrates"),
            Case("button in the colour of its band", ".hero{background:#1d4ed8}", says="can no longer be told"),
        ],
        [
            Case("already faint", js="document.querySelector('.faint').textContent = 'And it still is hard to read.'"),
            Case(
                "gradient text",
                ".story h3{background:linear-gradient(#7c2d12,#1d4ed8);background-clip:text;color:transparent}",
            ),
            Case("disabled", ".gift{opacity:.3}", "document.querySelector('.gift').disabled = true"),
            Case(
                "ribbon",
                BADGE + ".badge{top:20px;right:-20px;rotate:45deg;padding:2px 20px}",
                add("<b class=badge>Bestseller</b>", ".green"),
            ),
            Case(
                "modal",
                js=add("<dialog id=d>Join us <button>Got it</button></dialog>") + "d.open || d.showModal()",
                css="dialog::backdrop{background:#000c}",
            ),
            Case("both switched", ".green{background:#0f172a;color:color-mix(in srgb,#fff 90%,#000)}"),
            Case("faded button", ".gift{opacity:.75}"),
            Case("switched too", ".seal{background:#1f2937;color:#fff}"),
            Case("yellow on blue", ".gift{background:#00f;color:#ff0}"),
            Case("button made a link", ".cta{background:none;text-decoration:underline}"),
        ],
    ),
    "covered_text": (
        [
            Case(
                "badge",
                BADGE + ".badge{left:8px;bottom:20px;width:60px;height:30px}",
                add("<i class=badge></i>", ".green"),
                "$12",
            ),
            Case(
                "veil",
                ".story{position:relative}.story::after{content:'';position:absolute;inset:0;background:#fffffff0;pointer-events:none}",
            ),
            Case(
                "sunk",
                ".promo{position:absolute;top:70px;right:20px;z-index:-1;color:#fff}",
                add("<p class=promo>Free delivery</p>", ".hero"),
                says="cannot be seen",
            ),
            Case("a header that grows over half a line", "nav b{height:74px}", says="leave room", html=FIXED_HEADER),
            Case("a sidebar that grows over a letter", "aside{width:222px}", says="Dashboards", html=SIDEBAR),
            Case("a box in mid-screen", AFLOAT, add("<div class=box>Get the digest</div>"), html=FIXED_HEADER),
        ],
        [
            Case("a sidebar that has room to grow", "aside{width:204px}", html=SIDEBAR),
            Case("a header that has room to grow", "nav b{height:52px}", html=FIXED_HEADER),
            Case(
                "a header that covered as much",
                "nav{background:#14532d}",
                html=FIXED_HEADER + "<style>b{height:74px}</style>",
            ),
            Case("a box at the edge", AFLOAT + ".box{left:0}", add("<div class=box>Help</div>"), html=FIXED_HEADER),
            Case("corner badge", BADGE + ".badge{top:-10px;right:-8px}", add("<b class=badge>New</b>", ".green")),
            Case("sticky bar with room", BAR + "body{padding-bottom:60px}", add("<div class=bar>Free delivery</div>")),
        ],
    ),
    "clipped_text": (
        [
            Case("width", ".gift{width:70px;white-space:nowrap;overflow:hidden}", says="cut off"),
            Case("button", ".hero{height:80px;overflow:hidden;padding-bottom:16px}", says="See the teas"),
            Case("height", ".tale{height:34px;overflow:hidden}", says="cut off"),
            Case("animated box", "@keyframes in{from{opacity:0}}.tale{animation:in .2s;height:34px;overflow:hidden}"),
            Case("inset", ".tale{clip-path:inset(0 60% 0 0)}", says="`clip-path`"),
            Case("slant", ".tale{clip-path:polygon(0 0,100% 0,100% 100%,0 calc(100% - 90px))}", says="`clip-path`"),
            Case("left", ".story{margin-left:-70px}", says="past the left edge"),
            Case("no room in a field", ".email{box-sizing:border-box;width:48px;padding:4px 22px}", says="cut off"),
            Case(
                "a picture that stands out of its card",
                "div{overflow:hidden}",
                says="cut off",
                html=page(
                    "<div><img src=/dark.png><p>Pro plan</p></div>",
                    "div{margin:80px;padding:1px 16px;background:#ddd}img{margin-top:-50px}",
                ),
            ),
            Case(
                "pulled off the top by a removal",
                "header{display:none}",
                says="past the top edge",
                html=page(
                    "<header></header><main><h1>Account</h1><p>Your details</p></main>",
                    "header{height:200px;background:#fce7f3}main{margin:-100px 24px 0}h1{margin:0 0 90px}",
                ),
            ),
            Case("wholly", ".cta{position:absolute;left:-300px}", says="past the left edge"),
            Case(
                "row with no way to the rest",
                ".cards{flex-wrap:nowrap;overflow:hidden}.card{flex:0 0 600px}",
                says="cut off",
            ),
            Case("wholly, and no control", ".story{height:44px;overflow:hidden;padding-bottom:0}", says="0% of"),
            Case("ellipsis in a button", ".gift{width:90px;white-space:nowrap;overflow:hidden;text-overflow:ellipsis}"),
        ],
        [
            Case("ellipsis", ".tale{white-space:nowrap;overflow:hidden;text-overflow:ellipsis}"),
            Case(
                "line clamp",
                ".tale{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;overflow:hidden}",
            ),
            Case(
                "read more",
                ".tale{height:34px;overflow:hidden}",
                add("<button>Read more</button>", ".tale", "afterend"),
            ),
            Case("scrolls", ".tale{height:34px;overflow:auto}"),
            Case(
                "continue", ".tale{height:34px;overflow:hidden}", add("<a href=#all>Continue</a>", ".tale", "afterend")
            ),
            Case("slant with room", ".hero{clip-path:polygon(0 0,100% 0,100% 100%,0 calc(100% - 12px))}"),
            Case(
                "for screen readers",
                VISIBLE + ".sr{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:circle(0)}",
                add("<span class=sr>Price per tin</span>", ".green"),
            ),
            Case(
                "two-tone",
                ".two b{position:absolute;color:#900;font:inherit;clip-path:inset(0 0 45%)}",
                add("<p class=two><b>Fresh today</b>Fresh today</p>", ".tale", "afterend"),
            ),
            Case(
                "skip link", VISIBLE + ".skip{position:absolute;left:-9999px}", add("<a class=skip href=#teas>Skip</a>")
            ),
            Case(
                "replaced by a picture",
                ".terms{display:inline-block;width:90px;text-indent:-9999px;background:url(/dark.png)}",
            ),
            Case("put away", ".cta{position:absolute;left:-999px}"),
            Case(
                "fold in another language",
                ".tale{height:34px;overflow:hidden}",
                add("<button>Lees verder</button>", ".tale", "afterend"),
            ),
        ],
    ),
    "overlap": (
        [
            Case("pulled up", ".tale{margin-top:-38px}", says="Our story"),
            Case("fixed height", ".tale{height:10px}", says="runs into"),
            Case("cards", ".black{margin-left:-30px}", says="overlap by 14 px"),
            Case("icon", ".at{left:8px}", says="Your email"),
            Case("buttons", ".gift{margin-left:-22px}", says="overlap by"),
            Case(
                "link across the edge of a field",
                "p{position:relative}a{position:absolute;left:90px;top:-13px;font-size:13px}",
                add("<a href=/help>Help</a>", "p"),
                says="runs into",
                html=page("<h1>Sign in</h1><p><input type=password style='height:40px;display:block'></p>"),
            ),
            Case(
                "a hero that hangs over the floats after it",
                "header{height:40px}",
                says="overlap by",
                html=page(
                    "<header><div></div></header><img src=/dark.png style=float:left>",
                    "div{height:200px;background:#86efac}",
                ),
            ),
            Case("heading on a card", ".story h3{position:relative;top:-172px;left:100px}", says="overlap by"),
            Case(
                "pseudo-element",
                ".tale{position:relative}.tale::before{content:'';position:absolute;left:0;top:4px;width:16px;height:16px;background:#86efac}",
                says="::before icon",
            ),
            Case(
                "background icon",
                ".email{background:url(/dark.png) 4px 50%/14px 14px no-repeat}",
                says="background icon",
            ),
        ],
        [
            Case(
                "a link in a field that makes room for it",
                "p{position:relative}input{padding-right:60px}a{position:absolute;left:170px;top:10px}",
                add("<a href=/help>Help</a>", "p"),
                html=page("<h1>Sign in</h1><p><input placeholder=Email style='height:40px;width:160px'></p>"),
            ),
            Case("tight but apart", ".story h3,.tale{margin:0}"),
            Case(
                "pseudo-element with room",
                ".tale{position:relative;padding-left:24px}.tale::before{content:'';position:absolute;left:0;top:4px;width:16px;height:16px;background:#86efac}",
            ),
            Case(
                "the back of a card",
                BADGE + VISIBLE + ".badge{inset:0;backface-visibility:hidden;transform:rotateY(180deg)}",
                add("<p class=badge>Serve it with honey and a biscuit</p>", ".green"),
            ),
        ],
    ),
    "page_overflow": (
        [
            Case("wide", ".story{max-width:none;width:1200px}", says="sideways by 348 px"),
        ],
        [
            Case("row to swipe", ".cards{flex-wrap:nowrap;overflow-x:auto}.card{flex:0 0 500px}"),
        ],
    ),
    "spill": (
        [
            Case("text", ".cards{padding-bottom:90px}.card{height:230px}", says="spills"),
            Case("label", ".gift{width:50px;white-space:nowrap;color:#000;background:#ddd}", says="its own box"),
            Case("pale label", ".gift{width:50px;white-space:nowrap}", says="its own box"),
            Case("label above", js=add("<div>Email</div>", ".email", "beforebegin"), says="sat on"),
            Case(
                "badge with no positioned parent",
                ".badge{position:absolute;top:8px;right:8px;background:#991b1b;color:#fff;padding:6px}",
                add("<b class=badge>New</b>", ".green"),
                says="has no `position`",
            ),
            Case(
                "badge on the wrong card",
                "ul{position:relative}b{position:absolute;top:8px;left:8px;background:#991b1b;color:#fff}",
                add("<b>New</b>", ".plan + .plan"),
                says="has no `position`",
                html=page(
                    f"<ul>{'<li class=plan>Tea' * 2}</ul>",
                    "ul{display:flex;padding:0}.plan{padding:50px;list-style:none}",
                ),
            ),
        ],
        [
            Case("lifted card", ".black{transform:scale(1.05);box-shadow:0 8px 24px #0003}"),
            Case("wider field", ".email{width:260px}"),
        ],
    ),
    "collapse": (
        [
            Case("one wraps", ".card{width:300px}", says="held 3 items side by side and now holds 2"),
            Case("no room for the gap", ".cards{column-gap:200px}"),
            Case(
                "menu with no landmark",
                js=add("<li><a href=/join>Sign up today</a>", "ul"),
                html=page(
                    f"<ul>{'<li><a href=/teas>Teas</a>' * 3}</ul>",
                    "ul{display:flex;flex-wrap:wrap;gap:16px;width:220px;list-style:none}",
                ),
            ),
            Case("unmade", ".cards{display:block}", says="now holds 1"),
            Case(
                "one more card",
                js=add("<div class=card><h2>Red</h2><p>Sweet and nutty.</p></div>", ".cards"),
                says="on 2 lines",
            ),
        ],
        [
            Case("asked for", ".cards{flex-direction:column}"),
            Case("one column", ".cards{display:grid;grid-template-columns:1fr}"),
            Case("a column of links", "nav{flex-direction:column}"),
        ],
    ),
    "stretched_image": (
        [
            Case("taller", ".card img{height:180px}", says="80%"),
            Case("background", VISIBLE + ".hero{background-size:3000px 3000px}", says="The background of"),
            Case(
                "size reset", "header{background:linear-gradient(#0003,#0003),url(/photo.png)}", says="67%", html=PHOTO
            ),
        ],
        [
            Case("cropped", ".card img{height:180px;object-fit:cover}"),
            Case("background in proportion", VISIBLE + ".hero{background-size:4000px 2000px}"),
            Case("pattern for a photo", "header{background:url(/dark.png)}", html=PHOTO),
            Case("photo shaded", "header{background:linear-gradient(#0003,#0003),url(/photo.png) 0/cover}", html=PHOTO),
            Case("new texture", ".story{padding:40px;background:url(/light.png) 0 0/100% 20px no-repeat}"),
        ],
    ),
    "broken_image": (
        [
            Case("404", js="document.querySelector('.green img').src = '/gone.png'", says="HTTP 404"),
        ],
        [
            Case("another picture", js="document.querySelector('.green img').src = '/dark.png'"),
        ],
    ),
    "unseen_element": (
        [
            Case("hidden parent", js=add("<p>Free delivery</p>", ".menu"), says="inside .menu"),
            Case("transparent", VISIBLE + ".promo{opacity:0}", add("<p class=promo>Free delivery</p>")),
            Case(
                "empty box",
                ".promo{padding:20px;background:#fde}.promo b{display:none}",
                add("<p class=promo><b>Free delivery</b></p>"),
            ),
            Case(
                "only its own button listens",
                ".promo{display:none}",
                add("<p class=promo>Free delivery <button id=shut>Close</button></p>")
                + "shut.addEventListener('click', () => {})",
            ),
            Case(
                "parked banner",
                VISIBLE + ".promo{position:absolute;left:-9999px;background:#fde}",
                add("<p class=promo>Free delivery</p>"),
            ),
        ],
        [
            Case(
                "for screen readers",
                VISIBLE + ".x{position:absolute;width:1px;height:1px;overflow:hidden}",
                add("<span class=x>Prices in dollars</span>"),
            ),
            Case(
                "tooltip",
                VISIBLE + ".tip{display:none}.green:hover .tip{display:block}",
                add("<p class=tip>Our favourite</p>", ".green"),
            ),
            Case(
                "on leaving",
                VISIBLE + ".promo{display:none}",
                add("<p class=promo>Wait <button id=shut>Close</button></p>")
                + "shut.addEventListener('click', () => {}); addEventListener('mouseout', () => {})",
            ),
        ],
    ),
    "covered_control": (
        [
            Case(
                "pseudo-element",
                ".hero{position:relative}.hero::after{content:'';position:absolute;inset:0}",
                says=".hero::after",
            ),
            Case(
                "wrapper",
                ".wrap{position:fixed;inset:0}",
                add("<div class=wrap></div>"),
                says="more elements have the same cause",
            ),
            Case("no pointer events", "#order{pointer-events:none}", says="inherited from #order"),
            Case("bar over the footer", BAR + ".stock{display:none}", add("<div class=bar></div>"), says=".terms"),
            Case("closable bar over the navigation", BAR + ".bar{top:0;text-align:right}", add(NOTICE), says="nav"),
        ],
        [
            Case(
                "clicks pass through",
                ".hero{position:relative}.hero::after{content:'';position:absolute;inset:0;background:#0003;pointer-events:none}",
            ),
            Case(
                "dialog",
                DIALOG + "body{overflow:hidden}",
                add("<div class=veil><div class=box>Join us <button id=shut>Close</button></div></div>")
                + "shut.onclick = () => shut.closest('.veil').remove()",
            ),
            Case("closable bar over the footer", BAR, add(NOTICE), is_used=True),
        ],
    ),
    "seam": (
        [Case("left behind", "header{background:#7c2d12}", says="#14532d", html=WAVE)],
        [Case("recoloured too", "header{background:#7c2d12}svg{fill:#7c2d12}", html=WAVE)],
    ),
    "scroll_lock": (
        [
            Case("overflow", "body{overflow:hidden}", says="no longer scrolls"),
            Case("both", "html,body{height:100%;overflow:hidden}"),
            Case(
                "wheel",
                VISIBLE,
                "addEventListener('wheel', e => e.preventDefault(), {passive: false})",
                says="preventDefault",
            ),
        ],
        [
            Case("sideways only", VISIBLE + "body{overflow-x:hidden}"),
            Case("only listens", VISIBLE, "addEventListener('wheel', () => {}, {passive: false})"),
            Case(
                "dialog in its own words",
                DIALOG + "body{overflow:hidden}",
                add("<div class=veil><div class=box>Join us <button id=no>Nee</button></div></div>")
                + "no.onclick = () => no.closest('.veil').remove()",
            ),
        ],
    ),
    "label_centre": (
        [
            Case("at the top", ".cta{height:70px}", says="above its centre"),
            Case("lopsided", ".cta{padding-right:60px}", says="left of"),
        ],
        [
            Case("padded", ".cta{padding:30px}"),
            Case("asked for", ".cta{width:300px;text-align:left}"),
            Case(
                "signs in the label",
                js="document.querySelector('.cta').textContent = 'See the teas \\u2014\\u2014\\u2192'",
            ),
        ],
    ),
    "cramped_text": (
        [
            Case("lines", ".tale{line-height:.6}", says="0.60"),
            Case("letters", ".tale{letter-spacing:-3px}", says="letter-spacing"),
            Case("font size", ".price{font-size:7px}", says="7.0 px"),
            Case("scaled", ".tale{transform:scale(.4)}"),
        ],
        [
            Case(
                "columns and a drop cap", ".tale{columns:2}.tale::first-letter{float:left;font-size:50px;line-height:1}"
            ),
            Case("tight headline", ".hero h1{width:200px;line-height:.95}"),
            Case("small print", ".tale{font-size:11px}"),
        ],
    ),
    "gap": (
        [
            Case("margin", ".story{margin-top:400px}", says="grew from"),
            Case("hole", ".cards{visibility:hidden}", says="take up no room"),
            Case("hole under a full-screen hero", ".hero{padding:150px 24px}.cards{visibility:hidden;height:500px}"),
        ],
        [
            Case(
                "a sidebar that reached further down is hidden",
                "aside{display:none}",
                html=page(
                    "<aside><p>Menu</p></aside><main>Tea</main><footer>By post</footer>",
                    "aside{position:absolute;width:100px}aside p{height:400px;background:url(/light.png)}"
                    "main,footer{margin-left:120px}main{height:400px}",
                ),
            ),
            Case("a little", ".story{margin-top:80px}"),
            Case("full-screen hero", ".hero{min-height:100vh;box-sizing:border-box}"),
        ],
    ),
    "hierarchy": (
        [
            Case("small heading", ".story h3{font-size:12px;font-weight:400}", says="weaker"),
            Case("large body", ".tale{font-size:26px}"),
            Case("a medium weight", ".story h3{font-size:16px;font-weight:500}"),
            Case("bold but smaller", ".card h2{font-size:14px}"),
            Case("grey", ".story h3{font-size:16px;font-weight:400;color:#767676}"),
        ],
        [
            Case(
                "a tip in a box under a subtitle",
                ".tip{padding:12px;background:#bae6fd}",
                add("<p class=tip>Steep it for three minutes</p>"),
                html=page("<h1>Tea</h1><h2>Loose leaves by post</h2>", "h2{font:inherit}"),
            ),
            Case("same size but bold", ".story h3{font-size:16px}"),
            Case("eyebrow", ".card h2{font-size:13px;text-transform:uppercase;letter-spacing:2px}"),
        ],
    ),
    "exceptions": (
        [
            Case("syntax", js="let a = 1;\nlet b = ;", says="line 2"),
            Case("null", js="document.querySelector('.buy').remove()", says="Nothing on the page matches .buy"),
            Case("late", VISIBLE, "setTimeout(() => missing(), 8000)", says="missing is not defined"),
            Case("rejection", VISIBLE, "Promise.reject(new Error('no stock'))", says="no stock"),
        ],
        [
            Case("returns and awaits", js="if (!document.body) return;\nawait 0;" + REWORD),
        ],
    ),
    "failed_requests": (
        [
            Case("background", ".story{background:url(/gone.png)}", says="HTTP 404"),
            Case("fetch", VISIBLE, "fetch('/stock')"),
        ],
        [
            Case("found", VISIBLE, "fetch('/dark.png')"),
        ],
    ),
    "runaway": (
        [
            Case(
                "every frame",
                js=(
                    "const h = document.querySelector('h1'), paint = () => h.textContent = 'A'; new "
                    "MutationObserver(() => requestAnimationFrame(paint)).observe(h, {childList: true}); paint()"
                ),
            ),
            Case(
                "own writes",
                js=(
                    "const h = document.querySelector('h1'); new MutationObserver(() => h.textContent = "
                    "'A').observe(h, {childList: true}); h.textContent = 'B'"
                ),
            ),
        ],
        [
            Case(
                "guarded",
                js=(
                    "const h = document.querySelector('h1'); new MutationObserver(() => h.textContent == 'A' || "
                    "(h.textContent = 'A')).observe(h, {childList: true}); h.textContent = 'B'"
                ),
            ),
        ],
    ),
    "dropped_css": (
        [
            Case("no unit", ".price{font-weight:700;font-size:20}", says="`font-size: 20` is not valid"),
            Case("no semicolon", ".price{color:red font-weight:700}"),
            Case("selector", VISIBLE + "p:contains(tea){color:red}", says="selector is not valid"),
        ],
        [
            Case(
                "for other browsers",
                ".price{font-weight:heavy;font-weight:700;-moz-appearance:none}::-moz-selection{color:red}",
            ),
        ],
    ),
    "unmatched_selector": (
        [
            Case("css", VISIBLE + ".prices{color:red}", says="nearest on the page is .price"),
            Case("script", VISIBLE, "document.querySelectorAll('.buy').forEach(el => el.remove())"),
            Case("never arrives", js="waitForElement('.buy', el => el.remove())"),
        ],
        [
            Case(
                "states", VISIBLE + ".cta:hover,.x:focus{color:#eee}.menu.is-open{display:block}.card{& h2{color:#111}}"
            ),
            Case("guard", js="if (document.querySelector('.done')) return;" + REWORD),
        ],
    ),
    "no_effect": (
        [
            Case("same value", ".tale{color:#1f2937}", says="no visible effect"),
            Case("hidden element", ".menu a{color:red}"),
            Case("data attribute", js="document.body.dataset.arm = 'b'"),
        ],
        [
            Case("hover only", ".cta:hover{background:#111}"),
            Case("unread property", ".card img{filter:none;object-position:80px 0}"),
        ],
    ),
    "reverted": (
        [
            Case(
                "undone", js="document.querySelector('.stock').textContent = 'Few left'", says="applied, then reverted"
            ),
        ],
        [
            Case(
                "entrance",
                js=(
                    "const h = document.querySelector('h1'); h.classList.add('in'); setTimeout(() => "
                    "h.removeAttribute('class'), 500);"
                )
                + REWORD,
            ),
        ],
    ),
    "losing_rule": (
        [
            Case("specificity", ".primary{background:#9a3412}", says="#order .button.primary"),
            Case("in part", ".primary{background:#9a3412;padding:14px}"),
        ],
        [
            Case("wins somewhere", ".button{background:#9a3412}"),
            Case("own override", ".price{color:#111}.card .price{color:#900}"),
            Case(
                "the zero of a shorthand",
                "h1{margin:16px 24px 0}",
                html=page("<h1>Tea</h1><p>By post</p>", "h1{margin-bottom:40px!important}"),
            ),
            Case("a few pixels of margin", VISIBLE + "h1{margin-bottom:12px}"),
        ],
    ),
    "claims": (
        [
            Case(
                "style",
                VISIBLE,
                expect=[{"selector": ".cta", "style": {"background-color": "#c2410c"}}],
                says="has background-color #1d4ed8",
            ),
            Case("text", VISIBLE, expect=[{"selector": ".green .price", "text": "$1"}], says='says "$12"'),
            Case("visible", VISIBLE, expect=[{"selector": ".lead", "visible": False}], says="still visible"),
            Case("absent", VISIBLE, expect=[{"selector": ".banner", "text": "Hello"}], says="matches nothing"),
        ],
        [
            Case(
                "all hold",
                ".cta{background:rgb(194 65 12);padding:1em}.lead{display:none}",
                REWORD,
                expect=[
                    {"selector": ".cta", "style": {"background": "#C2410C", "padding": "16px", "color": "white"}},
                    {"selector": "h1", "text": "New tea"},
                    {"selector": ".lead", "visible": False},
                ],
            ),
        ],
    ),
    "alignment": (
        [
            Case(
                "a new form of its own width in a centred hero",
                "form{display:flex;width:400px}input{flex:1}",
                add("<form><input><button>Join</button></form>", "header"),
                says="left of the middle",
                html=page("<header style=text-align:center><h1>Tea</h1><p>By post</p></header>"),
            ),
            Case("link", "nav a:last-child{margin-top:14px}", says="14 px lower"),
            Case("card", ".black{position:relative;top:20px}"),
            Case("part of a card", ".black .price{position:relative;top:14px}", says="14 px lower"),
            Case("tick box", "label{padding-top:16px}", says="its first line", html=TICK),
            Case("slipped", "nav a:last-child{transform:translateY(14px)}", says="14 px lower"),
        ],
        [
            Case("a larger label", "label{font-size:20px}", html=TICK),
            Case("featured card raised", ".black{transform:translateY(-12px)}"),
            Case("one is larger", "nav a:last-child{font-size:18px}"),
            Case("the same part of every card", ".price{margin-top:40px}"),
            Case("a heading that is centred", ".story h3{text-align:center}"),
            Case("an indented quotation", ".tale{margin-left:30px}"),
        ],
    ),
    "content": (
        [
            Case("no value", js="document.querySelector('.price').textContent = '$' + Number('x')", says="NaN"),
            Case("markup", js="document.querySelector('h1').textContent = 'New <b>tea</b>'", says="</b>"),
            Case("placeholder", js=say("Hello, {{first_name}}"), says="{{first_name}}"),
            Case("wrong encoding", js=say("Itâ€™s fresh"), says="UTF-8"),
            Case("no glyph", "h1::after{content:'\\f023'}", says="U+F023"),
            Case("no icon font", VISIBLE, add("<i class=fa-lock></i>", "h1"), says="icon is missing"),
            Case("inserted twice", js=add("<p>Free delivery</p><p>Free delivery</p>", ".story"), says="shows twice"),
            Case("in nested rows", js=add_to_each("form, .foot", "<p>Free to join</p>"), says="shows twice", html=FORM),
            Case("strewn", js=add_to_each("form > *", "<small>We never share this</small>"), says="4 times", html=FORM),
            Case("copied, not moved", js=add("<h1>Fresh tea, every month</h1>", ".hero"), says="shows twice"),
            Case(
                "two bullets",
                ".perks li::before{content:'✓ '}",
                add("<ul class=perks><li>Free delivery</li></ul>", ".story"),
                says="two bullets",
            ),
        ],
        [
            Case("under each field", js=add_to_each(".row", "<small>We never share this</small>"), html=FORM),
            Case("signs", js="document.querySelector('h1').textContent = 'Tea & cake, < $5'"),
            Case(
                "rebuilt with the page's own repeats",
                js="list.innerHTML = '<p class=row>Free delivery</p>'.repeat(2)",
                html=page(
                    "<div id=list><div><span>Free delivery</span></div><div><span>Free delivery</span></div></div>"
                ),
            ),
            Case("other languages", js=say("Thé à 5 €, CÂMBIO, 100% sûr, «Чай»")),
            Case(
                "one line in each card",
                js="document.querySelectorAll('.price').forEach(el => el.append(' with free delivery'))",
            ),
        ],
    ),
    "clearance": (
        [
            Case("neighbours", "nav{gap:0}", says="touch"),
            Case("edge", ".card{padding:0}", says="from the edge"),
            Case(
                "new panel",
                ".promo{width:90px;border:1px solid}",
                add("<p class=promo>Free delivery on every order</p>", ".story"),
                says="from the edge",
            ),
            Case(
                "buttons that touch",
                "#order{width:300px}.gift{width:290px}.primary{width:110px;padding:10px 0!important}",
                says="touch",
            ),
            Case(
                "new at the edge of the screen",
                js=add("<p>Free delivery on every order</p>", ".cards", "afterend"),
                says="the screen",
            ),
            Case("a new background with no padding", ".tale{background:#fde68a}", says="from the edge"),
        ],
        [
            Case(
                "segments",
                ".gift{margin-left:-4px;border-radius:0 6px 6px 0}#order .primary{border-radius:6px 0 0 6px}",
            ),
            Case("a price and its unit", js=add("<small>/tin</small>", ".price")),
        ],
    ),
    "sizes": (
        [
            Case(
                "one picture", ".card{background:#ddd}.black img{height:140px;object-fit:cover}", says="had the height"
            ),
            Case(
                "a field that may shrink, beside a panel",
                "p{min-width:0}aside{flex:none;width:200px}",
                add("<aside>Why join</aside>", "div"),
                says="is squeezed",
                html=page("<div style='display:flex;width:300px'><p style=flex:1><input style=width:90%></p></div>"),
            ),
            Case("words that break", ".story{width:50px;overflow-wrap:anywhere}", says="middle of a word"),
            Case(
                "button beside a note",
                "div{display:flex;gap:8px;width:230px}",
                add("<span>No card is needed, and you can cancel at any time.</span>", "div"),
                says="is stretched",
                html=page("<div><button style=flex:none>Choose</button></div>"),
            ),
        ],
        [
            Case("one button outweighs the other", "#order .primary{padding:16px 30px}"),
            Case("every picture", ".card img{height:140px;object-fit:cover}"),
        ],
    ),
    "reach": (
        [
            Case(
                "a class that was taken",
                ".price{font-size:11px}",
                add("<span class=price>Prices include tax</span>", ".story"),
                says="uses that class too",
            ),
            Case(
                "bare field",
                js=add("<p><input placeholder=Company></p>", "form"),
                says="default look",
                html=page("<form><input class=own placeholder=Name></form>", ".own{border:1px solid;padding:8px}"),
            ),
            Case(
                "field with a reset only", js=add("<p><input placeholder=Phone></p>", ".foot", "beforebegin"), html=FORM
            ),
            Case("classes overwritten", js="document.querySelector('.gift').className = 'bold'", says="default look"),
        ],
        [
            Case(
                "one more field",
                js=add("<p><input class=own placeholder=Phone></p>", ".foot", "beforebegin"),
                html=FORM,
            ),
            Case(
                "one more of the page's buttons",
                ".button{border-radius:20px}",
                add(" <button class='button gift'>Subscribe</button>", ".gift", "afterend"),
            ),
        ],
    ),
}
