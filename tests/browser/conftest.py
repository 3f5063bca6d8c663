import pytest

from benchmarks import serving
from tests.browser.tab import Tab


@pytest.fixture(scope="session")
def server(browser):
    with serving.serve(serving.streamlit()) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a link as a new visitor. No test may raise a script error or fetch from elsewhere."""
    tabs = []

    def open_link(link, base=server.url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        tabs.append(Tab(context.new_page(), base))
        return tabs[-1].go(link) if link is not None else tabs[-1]

    yield open_link
    for tab in tabs:
        tab.page.context.close()
    assert not [problem for tab in tabs for problem in tab.problems]
