import pytest
from django.db import connection

from tests.support.provider import KEY, FakeProvider
from visionqa.projects import model_choice


@pytest.fixture
def provider():
    with FakeProvider(default={"colour": "red"}) as provider:
        yield provider


@pytest.fixture
def choose(signed_in, project, provider):
    def choose(**values):
        form = {"provider": "", "base_url": provider.base_url, "model": "mine", **values}
        return signed_in.post(f"/projects/{project.pk}/model/", form, follow=True).text

    return choose


def test_a_model_is_saved_and_tested_and_its_key_is_never_shown(choose, provider):
    page = choose(api_key=f" {KEY}\n", test="")
    assert "answered in" in page
    assert provider.chats[0].body["model"] == "mine"
    with connection.cursor() as cursor:
        assert KEY not in page + str(cursor.execute("SELECT * FROM projects_modelsetup").fetchall())


def test_a_refused_key_is_to_be_mended_on_the_page(choose):
    assert "Set the API key in the project" in choose(api_key="sk-wrong-key", test="")


def test_the_key_is_kept_for_its_own_address_only(choose, project, provider):
    choose(api_key=KEY)
    choose(model="other", base_url=f"{provider.base_url}/")
    assert model_choice.settings_for(project).api_key == KEY
    with FakeProvider() as elsewhere:
        assert "never sent to another address" in choose(base_url=elsewhere.base_url, test="")
        assert "never sent to another address" in choose(provider="gemini", base_url="")
        choose(base_url=elsewhere.base_url, remove_key="on", test="")
        assert elsewhere.chats
        assert KEY not in str([chat.headers for chat in elsewhere.chats])


@pytest.mark.parametrize("address", ["", "models.example", "file:///v1", "http://ana:secret@models.example/v1"])
def test_a_bad_address_is_refused(choose, project, address):
    assert 'id="id_base_url_error"' in choose(base_url=address)
    assert model_choice.stored(project) is None


def test_the_environment_overrides_and_never_mixes_a_key_with_another_address(choose, project, provider, monkeypatch):
    choose(api_key=KEY)
    monkeypatch.setenv("VISIONQA_MODEL", "theirs")
    settings = model_choice.settings_for(project)
    assert (settings.model, settings.api_key) == ("theirs", KEY)
    monkeypatch.setenv("VISIONQA_MODEL_BASE_URL", "http://models.example/v1")
    assert model_choice.settings_for(project).api_key == ""
    assert "overrides the form" in choose()


def test_an_owners_choice_is_not_overridden_or_added_to_by_another_programs_key(choose, project, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-server")
    monkeypatch.setenv("OPENAI_BASE_URL", provider.base_url)
    assert model_choice.settings_for(project).api_key == "sk-of-the-server"
    choose()
    settings = model_choice.settings_for(project)
    assert (settings.model, settings.api_key) == ("mine", "")


def test_an_address_may_have_azures_query_and_no_other(choose, provider):
    assert "no query but api-version" in choose(base_url=f"{provider.base_url}?key=secret")
    assert "answered in" in choose(base_url=f"{provider.base_url}?api-version=2024-10-21", api_key=KEY, test="")
