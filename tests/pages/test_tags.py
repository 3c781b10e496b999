from metis_review.pages.tags import dollars


def test_small_sums_keep_the_decimals_that_they_need_and_no_more():
    sums = [0, 0.0005, 0.05, 0.072, 1234.5]

    assert list(map(dollars, sums)) == ["$0.00", "$0.0005", "$0.05", "$0.0720", "$1,234.50"]
