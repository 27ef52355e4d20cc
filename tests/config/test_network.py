import os

import httpx
import pytest

import helpers

BUTLER = "In one sentence, what does a butler do?"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks://{host}/"),
        ("all_proxy", "socks5://{host}"),
        ("HTTPS_PROXY", "socks5h://{host}"),
        ("SSL_CERT_FILE", "envs/ssl/cacert.pem"),
        ("SSL_CERT_FILE", os.devnull),
        ("SSL_CERT_FILE", __file__),
    ],
)
def test_a_recorded_lesson_runs_whatever_the_machine_has_set(folder, closed_host, name, value):
    os.environ[name] = value.format(host=closed_host)
    assert helpers.setup("00").chat_model(temperature=0).invoke(BUTLER).text
    httpx.Client().close()


def test_a_proxy_that_no_client_can_use_is_named_without_its_password(folder, closed_host):
    os.environ["ALL_PROXY"] = f"socks4://me:hunter2@{closed_host}"
    with pytest.raises(helpers.CourseError, match="cannot use ALL_PROXY") as caught:
        helpers.setup("00")
    assert "hunter2" not in str(caught.value)
