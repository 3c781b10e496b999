from tests.firm import Firm

LINES = """word => {
  const range = document.createRange();
  range.selectNodeContents(word);
  return new Set([...range.getClientRects()].map(box => Math.round(box.bottom))).size;
}"""


def test_a_long_file_name_does_not_squeeze_an_answer_until_it_breaks(live, page):
    firm = Firm()
    firm.add_records({"id": "r1", "text": "No notice came.", "title": "Notice%20of%20" * 12})
    firm.doubt("r1", label="contradicted")
    firm.wait()
    firm.answer("attorney", "contradicted")
    page.set_viewport_size({"width": 1024, "height": 700})

    firm.sign_in(page, "attorney").goto(firm.url("gold"))

    assert page.locator("td .said").evaluate(LINES) == 1
