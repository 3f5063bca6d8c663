import pytest

from benchmarks import serving
from tests.browser.tab import Tab

LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="session")
def server(browser):
    with serving.serve(serving.streamlit()) as running:
        yield running


@pytest.fixture(scope="session")
def new_page(browser, server):
    """Opens a tab in the profile with these switches on. An idle tab keeps each profile's process alive."""
    idle = {}

    def opened(**options):
        if (key := frozenset(name for name in options if options[name])) not in idle:
            idle[key] = browser.new_context(viewport=LAPTOP, **options).new_page()
            if not options.get("offline"):
                idle[key].goto(f"{server.url}/_stcore/health")
        if not options.get("offline"):
            idle[key].evaluate("localStorage.clear()")  # Streamlit notes there whether the sidebar is open
        return idle[key].context.new_page()

    return opened


@pytest.fixture
def visit(new_page, server):
    """Opens a link as a new visitor. No test may raise a script error or fetch from elsewhere."""
    tabs = []

    def open_link(link, base=server.url, viewport=None, color_scheme=None, **options):
        page = new_page(**options)
        if viewport:
            page.set_viewport_size(viewport)
        if color_scheme:
            page.emulate_media(color_scheme=color_scheme)
        tabs.append(Tab(page, base))
        return tabs[-1].go(link) if link is not None else tabs[-1]

    yield open_link
    for context in {tab.page.context for tab in tabs}:
        for page in context.pages[1:]:
            page.close()
    assert not [problem for tab in tabs for problem in tab.problems]
