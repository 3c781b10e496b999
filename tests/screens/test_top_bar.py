from metis_review.accounts.models import Project
from tests.firm import Firm


def test_the_top_bar_keeps_to_one_line_at_1024_pixels_for_someone_with_every_section(live, page):
    firm = Firm()
    firm.member("attorney", "admin", "custodian", "auditor")
    Project.objects.filter(pk=firm.project.pk).update(name="Confidentiality agreements, 2026")
    page.set_viewport_size({"width": 1024, "height": 700})

    firm.sign_in(page, "attorney")

    boxes = [link.bounding_box() for link in page.locator(".bar nav a").all()]
    assert len(boxes) > 12
    assert len({round(box["y"]) for box in boxes}) == 1
    assert boxes[-1]["x"] + boxes[-1]["width"] <= 1024
