from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
RUN = "options => axe.run(options).then(({ violations }) => ({ violations }))"


def assert_accessible(page):
    """The page as it stands, light and dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        options = {"runOnly": WCAG_22_AA, "resultTypes": ["violations"]}
        results = AxeResults(page.evaluate(RUN, options))
        assert not results.violations_count, f"{page.url}, {scheme}\n{results.generate_report()}"
