import runpy

import pytest

from course_lib.tables import WINE_FILE

pytestmark = pytest.mark.browser


def test_from_the_file_chooser_to_a_downloaded_page(browser, kit, tmp_path):
    tools = runpy.run_path(str(kit / "tests/widgets/lab.py"))
    tools["write_notebook"](
        tmp_path / "a.ipynb", "from course_lib import widgets\nwidgets.upload()"
    )
    with tools["serve"](tmp_path) as address:
        lab = tools["Lab"](browser, address)
        lab.open("a.ipynb")
        with lab.page.expect_file_chooser() as choosing:
            lab.page.get_by_role("button", name="Choose a file").click()
        choosing.value.set_files(WINE_FILE)
        assert "favours k = 3" in lab.page.locator(".cc-verdict").inner_text()
        with lab.page.expect_download() as downloading:
            lab.page.get_by_text("Download the report").click()
        downloading.value.save_as(tmp_path / "report.html")
        lab.context.close()

    page = browser.new_page(offline=True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("img").evaluate("image => image.naturalWidth") == 1200
    assert page.pdf(format="A4").count(b"/Type /Page\n") == 1
