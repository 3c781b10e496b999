import pytest


@pytest.mark.parametrize("path", ["/accounts/login/", "/nothing/", "/api/v1/me", "/"])
def test_every_response_carries_the_protective_headers(db, client, path):
    response = client.get(path)

    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize(
    "origin",
    [{"REMOTE_ADDR": "192.0.2.7"}, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}, {"HTTP_VIA": "1.1 a"}],
)
def test_a_server_with_no_public_name_serves_only_its_own_machine(firm, settings, origin):
    client = firm.client("paralegal")

    refused = client.get(firm.url("home"), **origin)
    settings.BEYOND_LOOPBACK = True

    assert (refused.status_code, "METIS_URL" in refused.text) == (403, True)
    assert client.get(firm.url("home"), **origin).status_code == 200


def test_the_browser_refuses_a_script_that_got_into_a_page(live, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{live.url}/accounts/login/")

        refused = page.evaluate("""() => new Promise(resolve => {
            document.addEventListener("securitypolicyviolation", e => resolve(e.blockedURI));
            const script = document.createElement("script");
            script.text = "window.ran = true";
            document.body.append(script);
            if (window.ran) resolve("nothing");
        })""")

    assert refused == "inline"
