from hypothesis import settings
from hypothesis import strategies as st

quick = settings(derandomize=True, deadline=None, database=None)

PIECES = [
    *["\n", "\r\n", "\r", "\n\n", " ", "\t", "\f", "\u00a0", ". ", "; ", ":", "”", "📎"],
    *["4.2 ", "(a) ", "1. ", "TERM", "Mr. ", "The tenant shall pay", "notice", "x" * 700],
    "and the rent that falls due on the first day of every month is payable",
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text()
