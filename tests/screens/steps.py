"""What a reviewer does with their hands."""

SELECT = """words => {
    const blocks = [...document.querySelectorAll(".text p")].map(block => block.firstChild);
    const point = offset => {
        for (const node of blocks) {
            if (offset <= node.length) return [node, offset];
            offset -= node.length;
        }
    };
    const start = blocks.map(node => node.data).join("").indexOf(words);
    getSelection().setBaseAndExtent(...point(start), ...point(start + words.length));
}"""


def send(page, *keys):
    """Presses the keys and Ctrl+Enter, and waits for the next screen."""
    page.wait_for_selector("#panel[data-ready]")
    page.evaluate("document.querySelector('#panel').classList.add('sent')")
    for key in (*keys, "Control+Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#panel[data-ready]:not(.sent), main.page")


def select_text(page, words):
    page.evaluate(SELECT, words)
