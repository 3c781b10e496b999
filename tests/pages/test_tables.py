from django.template import Context, Template


def test_a_table_aligns_its_numbers_and_keeps_text_as_text():
    source = '{% table name name|numeric "Act"|unseen %}<tr><td>{{ name }}</td></tr>{% endtable %}'

    html = Template(source).render(Context({"name": "<b>"}))

    assert html == (
        '<div class="table"><table><thead><tr><th>&lt;b&gt;</th><th class="number">&lt;b&gt;</th>'
        '<th><span class="unseen">Act</span></th></tr></thead>'
        "<tbody><tr><td>&lt;b&gt;</td></tr></tbody></table></div>"
    )
