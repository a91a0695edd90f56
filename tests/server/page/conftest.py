import pytest
from chromium import chromium, expect
from firefox import firefox

NOTE_WHAT_IS_PLAYED = """
  window.played = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function () {
    played.push(this.buffer);
    start.call(this);
  };
"""


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as running:
        yield running
        running.close()


@pytest.fixture
def visit(browser):
    """Opens a server's page, and afterwards checks that it raised nothing and asked no other host."""
    contexts, faults = [], []

    def open_page(server, query="", size=(700, 600), **options):
        if browser.browser_type.name == "chromium":
            options.setdefault("permissions", ["microphone"])
        elif options:
            pytest.skip(f"Firefox can't be told to emulate {', '.join(options)}")
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.add_init_script(NOTE_WHAT_IS_PLAYED)
        # Firefox counts a WebSocket that is refused or dropped as an error of the page.
        page.on("pageerror", lambda error: "ws://" in error.message or faults.append(error))
        page.on("request", lambda request: server.address in request.url or faults.append(request.url))
        page.goto(f"http://{server.address}/{query}")
        expect(page.locator("#takes")).to_have_text("No take yet")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
